package example;

import org.apache.flink.table.functions.ScalarFunction;

/** A user's function, for computed columns. */
public class Twice extends ScalarFunction {
  public Long eval(Long number) {
    return number == null ? null : number * 2;
  }
}
