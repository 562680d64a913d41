import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.Context;
import org.apache.hadoop.hive.ql.parse.ParseDriver;

/** HiveParser SCRATCH_DIR: Statements in Hive's own parser; a row is the syntax tree. */
public class HiveParser {
  public static void main(String[] arguments) throws Exception {
    // Without a context the parser lacks Hive's default settings, such as that for quoted names.
    Configuration conf = new Configuration();
    conf.set("_hive.hdfs.session.path", arguments[0]);
    conf.set("_hive.local.session.path", arguments[0]);
    Statements.serve(statement -> List.of(new ParseDriver().parse(statement, new Context(conf)).toStringTree()));
  }
}
