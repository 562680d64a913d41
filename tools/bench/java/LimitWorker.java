import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.hadoop.hive.metastore.api.*;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TSocket;

/**
 * The limit that the server sets: each job as the fewest batched calls of Hive's own Thrift client, over four new
 * connections, with nothing parsed, compared or printed. A job is answered with its seconds and its items.
 */
public class LimitWorker implements AutoCloseable {
  private static final int CONNECTIONS = 4;
  private static final int LARGEST_BATCH = 2500;
  private static final ExecutorService THREADS = Executors.newFixedThreadPool(CONNECTIONS);

  private interface Batch<T> {
    int run(ThriftHiveMetastore.Client client, List<T> items) throws Exception;
  }

  private final List<Future<ThriftHiveMetastore.Client>> clients = new ArrayList<>();

  private LimitWorker(int port) {
    for (int i = 0; i < CONNECTIONS; i++) clients.add(THREADS.submit(() -> connect(port)));
  }

  private static ThriftHiveMetastore.Client connect(int port) throws Exception {
    TSocket socket = new TSocket("127.0.0.1", port);
    socket.open();
    ThriftHiveMetastore.Client client = new ThriftHiveMetastore.Client(new TBinaryProtocol(socket));
    client.set_ugi(System.getProperty("user.name"), List.of());
    return client;
  }

  @Override
  public void close() throws Exception {
    for (var client : clients) client.get().getInputProtocol().getTransport().close();
  }

  private ThriftHiveMetastore.Client client() throws Exception {
    return clients.get(0).get();
  }

  /** Gives each connection a quarter of the items, and adds up what the batches return. */
  private <T> int spread(List<T> items, Batch<T> batch) throws Exception {
    List<Callable<Integer>> tasks = new ArrayList<>();
    for (int i = 0; i < CONNECTIONS; i++) {
      ThriftHiveMetastore.Client client = clients.get(i).get();
      List<T> share = items.subList(items.size() * i / CONNECTIONS, items.size() * (i + 1) / CONNECTIONS);
      tasks.add(() -> {
        int count = 0;
        for (int from = 0; from < share.size(); from += LARGEST_BATCH) {
          count += batch.run(client, share.subList(from, Math.min(share.size(), from + LARGEST_BATCH)));
        }
        return count;
      });
    }
    int total = 0;
    for (Future<Integer> task : THREADS.invokeAll(tasks)) total += task.get();
    return total;
  }

  private Table table(String[] path) throws Exception {
    return client().get_table_req(new GetTableRequest(path[0], path[1])).getTable();
  }

  private int readTables(String database, List<String> names) throws Exception {
    return spread(names, (client, batch) -> {
      GetTablesRequest request = new GetTablesRequest(database);
      request.setTblNames(batch);
      return client.get_table_objects_by_name_req(request).getTablesSize();
    });
  }

  /** Copies a record that hivelink wrote, under each name in a file. */
  private int createTables(Table model, String database, String namesFile) throws Exception {
    return spread(Files.readAllLines(Path.of(namesFile)), (client, names) -> {
      Table table = model.deepCopy();
      table.setDbName(database);
      table.setTableType("MANAGED_TABLE");
      table.getSd().unsetLocation();
      table.getParameters().keySet().removeIf(key -> !key.startsWith("flink.") && !key.equals("is_generic"));
      // Hive 4 numbers its tables and refuses a new one that has a number.
      if (Table._Fields.findByName("id") != null) table.setFieldValue(Table._Fields.findByName("id"), null);
      for (String name : names) {
        table.setTableName(name);
        client.create_table(table);
      }
      return names.size();
    });
  }

  private int addPartitions(Table table, String namesFile) throws Exception {
    table.getSd().unsetLocation();
    return spread(Files.readAllLines(Path.of(namesFile)), (client, names) -> {
      List<Partition> partitions = new ArrayList<>();
      for (String name : names) {
        List<String> values = Arrays.stream(name.split("/")).map(part -> part.split("=")[1]).toList();
        partitions.add(new Partition(values, table.getDbName(), table.getTableName(), 0, 0, table.getSd(), Map.of()));
      }
      AddPartitionsRequest request =
          new AddPartitionsRequest(table.getDbName(), table.getTableName(), partitions, true);
      request.setNeedResult(false);
      client.add_partitions_req(request);
      return names.size();
    });
  }

  private List<String> partitionNames(String[] path) throws Exception {
    return client().get_partition_names(path[0], path[1], (short) -1);
  }

  private int perform(String job, List<String> arguments) throws Exception {
    String[] path = arguments.get(0).split("\\.");
    return switch (job) {
      case "list" -> client().get_all_tables(path[0]).size();
      case "tables" -> readTables(path[0], client().get_all_tables(path[0]));
      case "create" -> createTables(table(path), arguments.get(1), arguments.get(2));
      case "add" -> addPartitions(table(path), arguments.get(1));
      case "names" -> partitionNames(path).size();
      case "read" ->
        spread(partitionNames(path), (client, names) -> client.get_partitions_by_names(path[0], path[1], names).size());
      default -> throw new IllegalArgumentException(job);
    };
  }

  public static void main(String[] args) {
    Requests.serve((job, port, arguments) -> {
      double start = Requests.now();
      try (LimitWorker worker = new LimitWorker(port)) {
        int items = worker.perform(job, arguments);
        return (Requests.now() - start) + " " + items + " 1";
      }
    });
  }
}
