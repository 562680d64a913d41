import org.apache.spark.sql.SparkSession;

/** SparkSql URI SCRATCH_DIR: Statements in a local Spark over that metastore. */
public class SparkSql {
  public static void main(String[] arguments) throws Exception {
    SparkSession spark = SparkSession.builder()
                             .master("local[1]")
                             .config("spark.ui.enabled", "false")
                             .config("spark.driver.host", "127.0.0.1")
                             .config("spark.sql.codegen.wholeStage", "false")
                             .config("spark.sql.warehouse.dir", arguments[1] + "/warehouse")
                             .config("hive.exec.scratchdir", arguments[1] + "/scratch")
                             .config("hive.metastore.uris", arguments[0])
                             .enableHiveSupport()
                             .getOrCreate();
    Statements.serve(statement -> spark.sql(statement).collectAsList().stream().map(row -> row.mkString("|")).toList());
  }
}
