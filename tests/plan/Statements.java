import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Runs a JSON array of statements from standard input, and prints an array with each one's rows or error. */
public class Statements {
  public interface Engine {
    List<String> run(String statement) throws Exception;
  }

  public static void serve(Engine engine) throws Exception {
    ObjectMapper json = new ObjectMapper();
    var timer = Executors.newSingleThreadScheduledExecutor();
    List<Object> results = new ArrayList<>();
    for (String statement : json.readValue(System.in, String[].class)) {
      // Spark waits for ever on a task whose exception it cannot pass on.
      var watchdog = timer.schedule(() -> giveUp(statement), 3, TimeUnit.MINUTES);
      try {
        results.add(Map.of("rows", engine.run(statement)));
      } catch (Throwable error) {
        results.add(Map.of("error", ExceptionUtils.getRootCauseMessage(error)));
      }
      watchdog.cancel(false);
    }
    json.writeValue(System.out, results);
    System.exit(0);
  }

  private static void giveUp(String statement) {
    System.err.println("no answer to " + statement);
    Runtime.getRuntime().halt(1);
  }
}
