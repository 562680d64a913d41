import java.util.ArrayList;
import java.util.List;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.catalog.hive.HiveCatalog;

/** FlinkSql CONF_DIR: Statements in Flink, whose catalog `hive` is that metastore. */
public class FlinkSql {
  /** Naming the class has it compiled along. */
  static final Class<?> FUNCTION = example.Twice.class;

  public static void main(String[] arguments) throws Exception {
    TableEnvironment flink = TableEnvironment.create(EnvironmentSettings.inStreamingMode());
    flink.getConfig().set("parallelism.default", "1");
    flink.registerCatalog("hive", new HiveCatalog("hive", "default", arguments[0]));
    flink.useCatalog("hive");
    Statements.serve(statement -> {
      List<String> rows = new ArrayList<>();
      flink.executeSql(statement).collect().forEachRemaining(row -> rows.add(row.toString()));
      return rows;
    });
  }
}
