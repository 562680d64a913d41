// DESCRIBE as Flink shows a table, and DESCRIBE FORMATTED as Hive does.
#include <fmt/chrono.h>
#include <fmt/format.h>

#include "ddl_parts.hpp"
#include "executor.hpp"
#include "hivelink/detail/catalog_errors.hpp"
#include "hivelink/hive_catalog.hpp"
#include "hivelink/record_codec.hpp"

namespace hivelink::sql {
namespace {

class HiveSheet {
 public:
  explicit HiveSheet(Secrets secrets) : secrets_(secrets) {}

  void columns(const TableRecord& record) {
    column_list(record.columns);
    if (record.partition_keys.empty()) return;
    heading("Partition Information");
    column_list(record.partition_keys);
  }

  void table(const TableRecord& record) {
    heading("Detailed Table Information");
    fact("Database", record.database);
    fact("Owner", record.owner);
    fact("CreateTime", record.create_time == 0
                           ? "UNKNOWN"
                           : fmt::format("{:%a %b %d %H:%M:%S} UTC {:%Y}", fmt::gmtime(record.create_time),
                                         fmt::gmtime(record.create_time)));
    if (record.view_expanded_text.empty()) fact("Location", record.storage.location);
    fact("Table Type", record.type);
    parameters("Table Parameters", record.parameters);
    storage(record.storage);
    if (record.view_expanded_text.empty()) return;
    heading("View Information");
    lines("View Original Text", record.view_original_text);
    lines("View Expanded Text", record.view_expanded_text);
  }

  void partition(const TableRecord& record, const Partition& partition) {
    std::vector<std::string> values;
    values.reserve(record.partition_keys.size());
    for (const ColumnRecord& key : record.partition_keys) {
      const auto value = partition.spec.find(key.name);
      values.push_back(value != partition.spec.end() && value->second ? *value->second : "NULL");
    }
    heading("Detailed Partition Information");
    fact("Partition Value", bracketed(values));
    fact("Database", record.database);
    fact("Table", record.name);
    fact("Location", partition.location);
    parameters("Partition Parameters", partition.properties);
    storage(partition.storage.value_or(record.storage));
  }

  Result result() && {
    return {.kind = Result::Kind::rows,
            .columns = {"col_name", "data_type", "comment"},
            .rows = std::move(rows_),
            .align = Align::left};
  }

 private:
  static std::string bracketed(const std::vector<std::string>& items) {
    return fmt::format("[{}]", fmt::join(items, ", "));
  }

  void heading(std::string_view title) {
    rows_.push_back({"", "", ""});
    rows_.push_back({fmt::format("# {}", title), "", ""});
  }

  void fact(std::string_view name, std::string_view value) {
    rows_.push_back({fmt::format("{}:", name), shown_value({}, value, secrets_), ""});
  }

  void lines(std::string_view name, std::string_view text) {
    std::string label = fmt::format("{}:", name);
    for (const std::string_view line : detail::split(text, '\n')) {
      rows_.push_back({std::exchange(label, {}), std::string(line), ""});
    }
  }

  void column_list(const std::vector<ColumnRecord>& columns) {
    rows_.push_back({"# col_name", "data_type", "comment"});
    for (const ColumnRecord& column : columns) rows_.push_back({column.name, column.type, column.comment});
  }

  void parameters(std::string_view title, const Properties& properties) {
    fact(title, "");
    for (const auto& [key, value] : properties) rows_.push_back({"", key, shown_value(key, value, secrets_)});
  }

  void storage(const Storage& storage) {
    heading("Storage Information");
    fact("SerDe Library", storage.serde);
    fact("InputFormat", storage.input_format);
    fact("OutputFormat", storage.output_format);
    fact("Num Buckets", std::to_string(storage.bucket_count));
    fact("Bucket Columns", bracketed(storage.bucket_columns));
    std::vector<std::string> items;
    items.reserve(storage.sort_columns.size());
    for (const SortColumn& column : storage.sort_columns) {
      items.push_back(fmt::format("Order(col:{}, order:{:d})", column.name, column.ascending));
    }
    fact("Sort Columns", bracketed(items));
    if (!storage.skewed_columns.empty()) {
      if (storage.stored_as_directories) fact("Stored As SubDirectories", "Yes");
      fact("Skewed Columns", bracketed(storage.skewed_columns));
      items.clear();
      std::ranges::transform(storage.skewed_values, std::back_inserter(items), bracketed);
      fact("Skewed Values", bracketed(items));
    }
    parameters("Storage Desc Params", storage.serde_parameters);
  }

  Secrets secrets_;
  std::vector<std::vector<std::string>> rows_;
};

// The stored record where there is one, so that even a table with no Flink form can be looked at.
TableRecord record_of(const FullName& name, Workspace& workspace) {
  const auto* hive = dynamic_cast<const HiveCatalog*>(&workspace.catalog(name.catalog));
  if (hive == nullptr || workspace.temporary_tables.contains(name)) {
    return encode_table(name.path, workspace.table(name)).record;
  }
  std::optional<TableRecord> record = hive->metastore().get_table(name.path);
  if (!record) throw detail::no_table(name.path);
  return std::move(*record);
}

}  // namespace

Result describe(const Table& table) {
  Result result{.kind = Result::Kind::rows, .columns = {"name", "type", "null", "key", "extras", "watermark"}};
  const bool comments = std::ranges::any_of(table.columns, [](const Column& c) { return !c.comment.empty(); });
  if (comments) result.columns.emplace_back("comment");
  std::set<std::string_view> key_columns;
  std::string key;
  if (table.primary_key) {
    key_columns.insert(table.primary_key->columns.begin(), table.primary_key->columns.end());
    key = fmt::format("PRI({})", fmt::join(table.primary_key->columns, ", "));
  }
  for (const Column& column : table.columns) {
    const bool rowtime = table.watermark && table.watermark->column == column.name;
    std::string type = to_string(column.type.with_nullable(true));
    if (rowtime) type += " *ROWTIME*";
    if (column.expression == "PROCTIME()") type += " *PROCTIME*";
    result.rows.push_back({column.name, std::move(type), column.type.nullable() ? "TRUE" : "FALSE",
                           key_columns.contains(column.name) ? key : "", column_extras(column),
                           rowtime ? table.watermark->expression : ""});
    if (comments) result.rows.back().push_back(column.comment);
  }
  return result;
}

Result describe_formatted(const FullName& name, const PartitionSpec& partition, Workspace& workspace, Secrets secrets) {
  TableRecord record = record_of(name, workspace);
  HiveSheet sheet(secrets);
  if (partition.empty()) {
    sheet.columns(record);
    sheet.table(record);
    return std::move(sheet).result();
  }
  const Catalog& catalog = workspace.catalog(name.catalog);
  const Partition found = catalog.get_partition(name.path, partition);
  // A partition has columns of its own, which an alter without CASCADE leaves as they were.
  if (const auto* hive = dynamic_cast<const HiveCatalog*>(&catalog)) {
    Metastore& metastore = hive->metastore();
    const std::string stored =
        partition_name(catalog.partition_keys(name.path), found.spec, metastore.traits().null_partition_name);
    for (const PartitionRecord& own : metastore.get_partitions(name.path, {&stored, 1})) record.columns = *own.columns;
  }
  sheet.columns(record);
  sheet.partition(record, found);
  return std::move(sheet).result();
}

}  // namespace hivelink::sql
