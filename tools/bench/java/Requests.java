import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.List;

/** The loop of a warm worker: a tab-separated job on each line of standard input, and one line in answer. */
class Requests {
  interface Handler {
    String answer(String job, int port, List<String> arguments) throws Exception;
  }

  static void serve(Handler handler) {
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
    try {
      for (String line; (line = input.readLine()) != null;) {
        List<String> words = List.of(line.split("\t"));
        System.out.println(
            handler.answer(words.get(0), Integer.parseInt(words.get(1)), words.subList(2, words.size())));
      }
    } catch (Throwable failure) {
      failure.printStackTrace();
      System.exit(1);
    }
    System.exit(0);
  }

  static double now() {
    return System.nanoTime() / 1e9;
  }
}
