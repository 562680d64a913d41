import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Runs a JSON array of statements from standard input, and prints an array with each one's rows or error. */
public class Statements {
  public interface Engine {
    List<String> run(String statement) throws Exception;
  }

  public static void serve(Engine engine) throws Exception {
    Thread.currentThread().setUncaughtExceptionHandler((thread, error) -> {
      error.printStackTrace();
      Runtime.getRuntime().halt(1);
    });
    ObjectMapper json = new ObjectMapper();
    var worker = Executors.newSingleThreadExecutor();
    List<Object> results = new ArrayList<>();
    for (String statement : json.readValue(System.in, String[].class)) {
      try {
        // Spark waits for ever on a task whose exception it cannot pass on.
        results.add(Map.of("rows", worker.submit(() -> engine.run(statement)).get(3, TimeUnit.MINUTES)));
      } catch (ExecutionException error) {
        results.add(Map.of("error", ExceptionUtils.getRootCauseMessage(error)));
      }
    }
    json.writeValue(System.out, results);
    System.exit(0);
  }
}
