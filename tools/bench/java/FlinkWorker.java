import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.catalog.Catalog;
import org.apache.flink.table.catalog.CatalogBaseTable;
import org.apache.flink.table.catalog.CatalogPartitionImpl;
import org.apache.flink.table.catalog.CatalogPartitionSpec;
import org.apache.flink.table.catalog.GenericInMemoryCatalog;
import org.apache.flink.table.catalog.ObjectPath;
import org.apache.flink.table.catalog.ResolvedCatalogBaseTable;
import org.apache.flink.table.catalog.hive.HiveCatalog;
import org.apache.flink.table.catalog.hive.util.HiveTableUtil;
import org.apache.hadoop.hive.conf.HiveConf;

/**
 * Flink's side of the benchmark. `FlinkWorker cold CONF_DIR DATABASE` shows tables once; `FlinkWorker SECONDS` serves
 * jobs, each answered with its seconds, its items, and the share of them that was really done.
 *
 * <p>Flink makes the same calls for every item of a job, so after SECONDS the rest is extrapolated.
 */
public class FlinkWorker {
  private interface Action<T> {
    void accept(T item) throws Exception;
  }

  /** Makes the record that HiveCatalog would send, with HiveCatalog's own code, and keeps it in memory. */
  private static class RecordCatalog extends GenericInMemoryCatalog {
    private final HiveConf conf = new HiveConf();
    private final Map<ObjectPath, Object> records = new HashMap<>();

    RecordCatalog() {
      super("hive", "default");
    }

    @Override
    public void createTable(ObjectPath path, CatalogBaseTable table, boolean ignoreIfExists) {
      records.put(path, HiveTableUtil.instantiateHiveTable(path, (ResolvedCatalogBaseTable<?>) table, conf, false));
    }
  }

  private final Map<Integer, TableEnvironment> sessions = new HashMap<>();
  private final double budget;
  private double start;

  private FlinkWorker(double budget) {
    this.budget = budget;
  }

  private static TableEnvironment session(Catalog catalog) {
    TableEnvironment flink = TableEnvironment.create(EnvironmentSettings.inStreamingMode());
    flink.registerCatalog("hive", catalog);
    flink.useCatalog("hive");
    return flink;
  }

  private static TableEnvironment connect(int port) {
    HiveConf conf = new HiveConf();
    conf.set("hive.metastore.uris", "thrift://127.0.0.1:" + port);
    return session(new HiveCatalog("hive", "default", conf, null));
  }

  private static List<String> statements(String file) throws Exception {
    return List.of(Files.readString(Path.of(file)).split(";\n"));
  }

  private static CatalogPartitionSpec spec(String name) {
    Map<String, String> values = new HashMap<>();
    for (String part : name.split("/")) values.put(part.split("=")[0], part.split("=")[1]);
    return new CatalogPartitionSpec(values);
  }

  private <T> String each(List<T> items, Action<T> action) throws Exception {
    double loopStart = Requests.now();
    int done = 0;
    while (done < items.size() && Requests.now() - loopStart < budget) action.accept(items.get(done++));
    double share = (double) done / items.size();
    return (loopStart - start + (Requests.now() - loopStart) / share) + " " + items.size() + " " + share;
  }

  private String answer(String job, int port, List<String> arguments) throws Exception {
    TableEnvironment flink =
        job.equals("translate") ? session(new RecordCatalog()) : sessions.computeIfAbsent(port, FlinkWorker::connect);
    Catalog catalog = flink.getCatalog(flink.getCurrentCatalog()).get();
    String first = arguments.get(0);
    start = Requests.now();
    return switch (job) {
      case "translate", "script" -> each(statements(first), flink::executeSql);
      case "export" ->
        each(catalog.listTables(first),
            name -> flink.executeSql("SHOW CREATE TABLE " + first + "." + name).collect().next());
      case "add" ->
        each(Files.readAllLines(Path.of(arguments.get(1))),
            name
            -> catalog.createPartition(
                ObjectPath.fromString(first), spec(name), new CatalogPartitionImpl(new HashMap<>(), null), true));
      case "read" ->
        each(catalog.listPartitions(ObjectPath.fromString(first)),
            spec -> catalog.getPartition(ObjectPath.fromString(first), spec));
      default -> throw new IllegalArgumentException(job);
    };
  }

  public static void main(String[] args) {
    if (args[0].equals("cold")) {
      session(new HiveCatalog("hive", args[2], args[1])).executeSql("SHOW TABLES").print();
      System.exit(0);
    }
    Requests.serve(new FlinkWorker(Double.parseDouble(args[0]))::answer);
  }
}
