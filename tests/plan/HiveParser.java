import java.util.List;
import org.apache.hadoop.hive.ql.parse.ParseDriver;

/** Statements in Hive's own parser; a row is the syntax tree. */
public class HiveParser {
  public static void main(String[] arguments) throws Exception {
    Statements.serve(statement -> List.of(new ParseDriver().parse(statement).toStringTree()));
  }
}
