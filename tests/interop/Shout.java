import org.apache.flink.table.functions.ScalarFunction;

/** A user's function, for the catalog to name and Flink to call. */
public class Shout extends ScalarFunction {
  public String eval(String text) {
    return text + "!";
  }
}
