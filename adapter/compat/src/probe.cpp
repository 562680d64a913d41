#include "probe.hpp"

#include <fmt/format.h>

#include "hivelink/detail/catalog_errors.hpp"
#include "hivelink/record_codec.hpp"

namespace hivelink::compat {

TableRecord Scratch::new_record() const { return encode_table(path, hive_table()).record; }

TableRecord Scratch::read_record() const {
  auto record = metastore.get_table(path);
  if (!record) throw detail::no_table(path);
  return std::move(*record);
}

TableRecord Scratch::round_trip(const TableRecord& record) const {
  metastore.create_table(record, {});
  return read_record();
}

Table Scratch::round_trip(const Table& table) const {
  catalog.create_table(path, table, IfExists::fail);
  return catalog.get_table(path);
}

DatabaseRecord Scratch::round_trip_database(const Edit<DatabaseRecord>& edit) const {
  const auto read = [&] {
    auto record = metastore.get_database(path.database);
    if (!record) throw detail::no_database(path.database);
    return std::move(*record);
  };
  const std::scoped_lock lock(database_mutex);
  const DatabaseRecord original = read();
  DatabaseRecord edited = original;
  edit(edited);
  metastore.alter_database(edited);
  edited = read();
  metastore.alter_database(original);
  return edited;
}

Table generic_table() {
  return {.columns = {{"a", DataType::string()}, {"b", DataType::integer()}}, .options = {{"connector", "datagen"}}};
}

Table hive_table() {
  Table table = generic_table();
  table.options["connector"] = "hive";
  table.external = true;
  return table;
}

Table partitioned_table(const DataType& key_type) {
  Table table = hive_table();
  table.columns.push_back({"k", key_type});
  table.partition_keys = {"k"};
  return table;
}

Difference compare_text(std::string_view written, std::string_view read) {
  constexpr std::size_t longest_quoted = 60;
  if (written == read) return {};
  if (read.empty()) return "accepted, but not stored";
  if (written.size() <= longest_quoted) return fmt::format("'{}' came back as '{}'", written, read);
  return fmt::format("{} characters came back as {}{}", detail::java_length(written), detail::java_length(read),
                     written.starts_with(read) ? "" : " others");
}

Difference unless(bool same, std::string_view difference) { return same ? Difference() : Difference(difference); }

Difference compare_tables(Table written, const Table& read) {
  validate(written);
  if (written.columns.size() != read.columns.size()) return "the number of columns changed";
  for (std::size_t i = 0; i < read.columns.size(); ++i) {
    const Column& column = written.columns[i];
    if (column.type != read.columns[i].type)
      return compare_text(to_string(column.type), to_string(read.columns[i].type));
    if (column != read.columns[i]) return fmt::format("column `{}` changed", column.name);
  }
  if (written.primary_key && read.primary_key && written.primary_key->name.empty()) {
    written.primary_key->name = read.primary_key->name;
  }
  if (written.primary_key != read.primary_key) return "the primary key changed";
  if (written.watermark != read.watermark) return "the watermark changed";
  if (written.partition_keys != read.partition_keys) return "the partition keys changed";
  if (written.view != read.view) return "the query changed";
  for (const auto& [key, value] : written.options) {
    if (value_of(read.options, key) != value) return fmt::format("option `{}` changed", key);
  }
  if (written.storage) {
    if (read.storage) {
      written.storage->location = read.storage->location;
      written.storage->serde_parameters.insert(read.storage->serde_parameters.begin(),
                                               read.storage->serde_parameters.end());
    }
    if (written.storage != read.storage) return "the storage format changed";
  }
  if (is_hive_compatible(written) && written.external != read.external) {
    return read.external ? "stored as an external table" : "stored as a managed table";
  }
  return compare_text(written.comment, read.comment);
}

Difference round_trip_partition(const Scratch& scratch, const std::optional<std::string>& value,
                                const DataType& key_type) {
  const PartitionSpec spec{{"k", value}};
  scratch.catalog.create_table(scratch.path, partitioned_table(key_type), IfExists::fail);
  scratch.catalog.add_partition(scratch.path, {.spec = spec}, IfExists::fail);
  const auto listed = scratch.catalog.list_partitions(scratch.path);
  if (listed.size() != 1) return fmt::format("{} partitions are listed", listed.size());
  if (listed[0] != spec) return compare_text(value.value_or("NULL"), listed[0].at("k").value_or("NULL"));
  return unless(scratch.catalog.get_partition(scratch.path, spec).spec == spec, "it is read with another value");
}

std::string value_of(const Properties& properties, std::string_view key) {
  const auto found = properties.find(key);
  return found == properties.end() ? std::string() : found->second;
}

}  // namespace hivelink::compat
