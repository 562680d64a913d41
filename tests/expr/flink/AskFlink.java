import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.internal.TableEnvironmentImpl;
import org.apache.flink.table.catalog.CatalogPropertiesUtil;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.catalog.ResolvedCatalogView;
import org.apache.flink.table.operations.Operation;
import org.apache.flink.table.operations.ddl.CreateTableOperation;
import org.apache.flink.table.operations.ddl.CreateViewOperation;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;

/**
 * Prints what Flink would store for each expression, WATERMARK clause or SELECT on standard input, one a line.
 *
 * <p>Usage: AskFlink SCHEMA.sql. An answer is the input and, after tabs, the stored text and the type; for a view, both
 * texts and the columns; for a refusal, "!". What Flink cannot read back counts as refused. A line break is written as
 * a pilcrow.
 */
public final class AskFlink {
  private final TableEnvironmentImpl flink = (TableEnvironmentImpl) TableEnvironment.create(
      EnvironmentSettings.newInstance().withBuiltInCatalogName("hive").withBuiltInDatabaseName("db").build());
  private final List<Column> columns;

  private AskFlink(String schema) {
    for (String statement : schema.strip().split(";")) {
      flink.executeSql(statement + " WITH ('connector' = 'datagen')");
    }
    columns = flink.from("samples").getResolvedSchema().getColumns();
  }

  private Operation parse(String statement) {
    return flink.getParser().parse(statement).get(0);
  }

  private String expression(String text) {
    // Declaring only the columns that the text names makes Flink several times faster.
    Set<String> words = Arrays.stream(text.split("\\W+")).collect(Collectors.toSet());
    List<String> declared =
        columns.stream()
            .filter(column -> column.getName().equals("i") || words.contains(column.getName()))
            .map(column -> "`" + column.getName() + "` " + column.getDataType().getLogicalType().asSerializableString())
            .toList();
    boolean watermark = text.startsWith("WATERMARK ");
    String statement =
        "CREATE TABLE t (" + String.join(", ", declared) + (watermark ? ", " : ", tested AS ") + text + ")";
    var table = (ResolvedCatalogTable) ((CreateTableOperation) parse(statement)).getCatalogTable();
    Map<String, String> stored = CatalogPropertiesUtil.serializeCatalogTable(table);
    String key = watermark ? "schema.watermark.0.strategy" : "schema." + declared.size();
    String type = stored.get(key + ".data-type");
    LogicalTypeParser.parse(type, getClass().getClassLoader());
    return stored.get(key + ".expr") + "\t" + type;
  }

  private String view(String query) {
    var create = (CreateViewOperation) parse("CREATE VIEW tested AS " + query);
    ResolvedCatalogView view = flink.getCatalogManager().resolveCatalogView(create.getCatalogView());
    String described =
        view.getResolvedSchema()
            .getColumns()
            .stream()
            .map(column -> column.getName() + " " + column.getDataType().getLogicalType().asSerializableString())
            .collect(Collectors.joining(", "));
    parse(view.getExpandedQuery());
    return view.getOriginalQuery() + "\t" + view.getExpandedQuery() + "\t" + described;
  }

  private String answer(String text) {
    try {
      if (text.equals("SHOW FUNCTIONS")) return String.join(" ", flink.listFunctions());
      return text.regionMatches(true, 0, "SELECT ", 0, 7) ? view(text) : expression(text);
    } catch (RuntimeException | AssertionError refusal) {
      System.err.println(text + ": " + refusal);
      return "!";
    }
  }

  public static void main(String[] arguments) throws Exception {
    AskFlink asker = new AskFlink(Files.readString(Path.of(arguments[0])));
    PrintStream out = new PrintStream(System.out, true, StandardCharsets.UTF_8);
    new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))
        .lines()
        .forEach(line -> out.println(line + "\t" + asker.answer(line.replace('¶', '\n')).replace('\n', '¶')));
  }
}
