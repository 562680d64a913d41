import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.internal.TableEnvironmentInternal;
import org.apache.flink.table.catalog.*;
import org.apache.flink.table.catalog.hive.HiveCatalog;
import org.apache.flink.table.catalog.stats.*;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;

/** All that Flink sees in a database, as object, key and value. library_side.cpp prints the same facts. */
class Description {
  private final CatalogManager manager;
  private final HiveCatalog catalog;
  private final String database;
  private final Map<String, Map<String, String>> facts = new TreeMap<>();
  private Map<String, String> object;

  Description(TableEnvironment flink, HiveCatalog catalog, String database) {
    this.manager = ((TableEnvironmentInternal) flink).getCatalogManager();
    this.catalog = catalog;
    this.database = database;
  }

  Map<String, Map<String, String>> facts() throws Exception {
    begin("database");
    put("comment", catalog.getDatabase(database).getComment());
    putAll("property.", catalog.getDatabase(database).getProperties());
    put("views", String.join(",", catalog.listViews(database).stream().sorted().toList()));
    for (String name : catalog.listTables(database)) table(new ObjectPath(database, name));
    for (String name : catalog.listFunctions(database)) function(new ObjectPath(database, name));
    return facts;
  }

  private void begin(String name) {
    object = facts.computeIfAbsent(name, key -> new TreeMap<>());
  }

  private void put(String key, Object value) {
    if (value != null && !value.toString().isEmpty()) object.put(key, value.toString());
  }

  private void putAll(String prefix, Map<String, String> values) {
    values.forEach((key, value) -> object.put(prefix + key, value));
  }

  private void table(ObjectPath path) throws Exception {
    begin("table " + path.getObjectName());
    ResolvedCatalogBaseTable<?> table =
        manager.getTableOrError(ObjectIdentifier.of("hive", database, path.getObjectName())).getResolvedTable();
    Table record = catalog.getHiveTable(path);
    put("comment", table.getComment());
    putAll("option.", table.getOptions());
    schema(table.getResolvedSchema());
    // Flink does not show the comments of Hive columns.
    for (int i = 0; i < record.getSd().getColsSize(); i++) {
      put("column." + i + ".comment", record.getSd().getCols().get(i).getComment());
    }
    if (table instanceof CatalogView view) {
      put("query.original", view.getOriginalQuery());
      put("query.expanded", view.getExpandedQuery());
      return;
    }
    List<String> keys = ((CatalogTable) table).getPartitionKeys();
    put("partition_keys", String.join(",", keys));
    if (!"hive".equals(table.getOptions().get("connector"))) return;
    storage(record);
    if (keys.isEmpty()) {
      statistics(catalog.getTableStatistics(path), catalog.getTableColumnStatistics(path));
      return;
    }
    for (CatalogPartitionSpec spec : catalog.listPartitions(path)) {
      begin("partition " + path.getObjectName() + " "
          + keys.stream().map(key -> spec.getPartitionSpec().get(key)).collect(Collectors.joining("|")));
      putAll("property.", catalog.getPartition(path, spec).getProperties());
      statistics(catalog.getPartitionStatistics(path, spec), catalog.getPartitionColumnStatistics(path, spec));
    }
  }

  private void schema(ResolvedSchema schema) {
    int position = 0;
    for (Column column : schema.getColumns()) {
      String key = "column." + position++;
      put(key + ".name", column.getName());
      put(key + ".type", column.getDataType().getLogicalType().asSerializableString());
      put(key + ".comment", column.getComment().orElse(null));
      if (column instanceof Column.ComputedColumn computed) {
        put(key + ".expression", computed.getExpression().asSerializableString());
      } else if (column instanceof Column.MetadataColumn metadata) {
        put(key + ".metadata", metadata.getMetadataKey().orElse(column.getName()));
        put(key + ".virtual", metadata.isVirtual());
      }
    }
    for (WatermarkSpec watermark : schema.getWatermarkSpecs()) {
      put("watermark.column", watermark.getRowtimeAttribute());
      put("watermark.expression", watermark.getWatermarkExpression().asSerializableString());
    }
    schema.getPrimaryKey().ifPresent(key -> {
      put("primary_key.name", key.getName());
      put("primary_key.columns", String.join(",", key.getColumns()));
    });
  }

  private void storage(Table record) {
    StorageDescriptor storage = record.getSd();
    put("storage.external", record.getTableType().equals("EXTERNAL_TABLE"));
    put("storage.location", storage.getLocation());
    put("storage.input_format", storage.getInputFormat());
    put("storage.output_format", storage.getOutputFormat());
    put("storage.serde", storage.getSerdeInfo().getSerializationLib());
    putAll("storage.serde.", storage.getSerdeInfo().getParameters());
  }

  private void statistics(CatalogTableStatistics table, CatalogColumnStatistics columns) {
    if (table.getRowCount() > 0) {
      put("statistics",
          List.of(table.getRowCount(), table.getFileCount(), table.getTotalSize(), table.getRawDataSize()));
    }
    columns.getColumnStatisticsData().forEach((name, data) -> {
      List<Object> figures = new ArrayList<>(List.of(data.getNullCount()));
      figures.addAll(figures(data));
      put("statistics." + name, figures);
    });
  }

  private static List<Object> figures(CatalogColumnStatisticsDataBase data) {
    if (data instanceof CatalogColumnStatisticsDataLong s) return List.of(s.getNdv(), s.getMin(), s.getMax());
    if (data instanceof CatalogColumnStatisticsDataDouble s) return List.of(s.getNdv(), s.getMin(), s.getMax());
    if (data instanceof CatalogColumnStatisticsDataDate s) {
      return List.of(s.getNdv(), s.getMin().getDaysSinceEpoch(), s.getMax().getDaysSinceEpoch());
    }
    if (data instanceof CatalogColumnStatisticsDataString s) {
      return List.of(s.getNdv(), s.getMaxLength(), s.getAvgLength());
    }
    if (data instanceof CatalogColumnStatisticsDataBinary s) return List.of(s.getMaxLength(), s.getAvgLength());
    CatalogColumnStatisticsDataBoolean s = (CatalogColumnStatisticsDataBoolean) data;
    return List.of(s.getTrueCount(), s.getFalseCount());
  }

  private void function(ObjectPath path) throws Exception {
    begin("function " + path.getObjectName());
    CatalogFunction function = catalog.getFunction(path);
    put("class", function.getClassName());
    put("language", function.getFunctionLanguage());
    put("resources",
        function.getFunctionResources()
            .stream()
            .map(resource -> resource.getResourceType() + " " + resource.getUri())
            .sorted()
            .collect(Collectors.joining(",")));
  }
}
