package example;

import org.apache.flink.table.functions.ScalarFunction;

/** A user's function, for computed columns. */
public class Twice extends ScalarFunction {
  public Integer eval(Integer number) {
    return number == null ? null : number * 2;
  }
}
