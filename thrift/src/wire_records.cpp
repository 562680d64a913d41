#include "wire_records.hpp"

#include <algorithm>
#include <chrono>
#include <memory>

#include "hivelink/detail/parameter_writer.hpp"

// A bit field cannot be passed by reference. An empty text is sent only where the server sent one: it differs from
// null.
#define HIVELINK_SET_TEXT(wire, field, text) \
  if ((wire).__isset.field || !(text).empty()) (wire).__set_##field(text)

namespace hivelink::thrift {
namespace {

using WireMap = std::map<std::string, std::string>;

template <typename Wire>
Wire rest_of(const OtherFields& other_fields) {
  return other_fields ? *static_cast<const Wire*>(other_fields.get()) : Wire{};
}

template <typename Value>
Value take(Value& value) {
  return std::exchange(value, {});
}

Properties take_properties(WireMap& wire) {
  Properties properties;
  while (!wire.empty()) properties.insert(properties.end(), wire.extract(wire.begin()));
  return properties;
}

Parameters take_parameters(WireMap& wire) {
  detail::ParameterWriter writer;
  for (const auto& [key, value] : take(wire)) writer.add(key) += value;
  return writer.finish();
}

WireMap to_wire(const Properties& properties) { return {properties.begin(), properties.end()}; }
WireMap to_wire(const Parameters& parameters) { return {parameters.begin(), parameters.end()}; }

/// Leaves behind the columns whose comment is empty rather than null.
void keep_empty_comments(std::vector<hms::FieldSchema>& wire, const std::vector<ColumnRecord>& columns) {
  std::vector<hms::FieldSchema> kept;
  for (std::size_t i = 0; i < wire.size(); ++i) {
    if (wire[i].__isset.comment && columns[i].comment.empty()) kept.emplace_back().name = columns[i].name;
  }
  std::ranges::sort(kept, {}, &hms::FieldSchema::name);
  wire = std::move(kept);
}

std::vector<ColumnRecord> take_columns(std::vector<hms::FieldSchema>& wire) {
  std::vector<ColumnRecord> columns;
  columns.reserve(wire.size());
  for (auto& field : wire) columns.push_back({std::move(field.name), std::move(field.type), std::move(field.comment)});
  keep_empty_comments(wire, columns);
  return columns;
}

void put_columns(std::vector<hms::FieldSchema>& wire, const std::vector<ColumnRecord>& columns) {
  const std::vector<hms::FieldSchema> empty_comments = take(wire);
  wire.reserve(columns.size());
  for (const ColumnRecord& column : columns) {
    hms::FieldSchema& field = wire.emplace_back();
    field.__set_name(column.name);
    field.__set_type(column.type);
    if (!column.comment.empty() ||
        std::ranges::binary_search(empty_comments, column.name, {}, &hms::FieldSchema::name)) {
      field.__set_comment(column.comment);
    }
  }
}

Storage take_storage(hms::StorageDescriptor& wire) {
  Storage storage{.location = take(wire.location),
                  .input_format = take(wire.inputFormat),
                  .output_format = take(wire.outputFormat),
                  .serde = take(wire.serdeInfo.serializationLib),
                  .serde_parameters = take_properties(wire.serdeInfo.parameters),
                  .bucket_count = wire.numBuckets,
                  .bucket_columns = take(wire.bucketCols),
                  .skewed_columns = take(wire.skewedInfo.skewedColNames),
                  .skewed_values = take(wire.skewedInfo.skewedColValues),
                  .stored_as_directories = wire.storedAsSubDirectories};
  for (hms::Order& order : take(wire.sortCols))
    storage.sort_columns.push_back({std::move(order.col), order.order != 0});
  return storage;
}

void put_storage(hms::StorageDescriptor& wire, const Storage& storage) {
  // The server cannot make a path of an empty location.
  wire.location = storage.location;
  wire.__isset.location = !storage.location.empty();
  HIVELINK_SET_TEXT(wire, inputFormat, storage.input_format);
  HIVELINK_SET_TEXT(wire, outputFormat, storage.output_format);
  HIVELINK_SET_TEXT(wire.serdeInfo, serializationLib, storage.serde);
  wire.serdeInfo.parameters = to_wire(storage.serde_parameters);
  wire.serdeInfo.__isset.parameters = true;
  wire.numBuckets = storage.bucket_count;
  wire.bucketCols = storage.bucket_columns;
  for (const SortColumn& column : storage.sort_columns) {
    hms::Order& order = wire.sortCols.emplace_back();
    order.col = column.name;
    order.order = column.ascending ? 1 : 0;
  }
  wire.skewedInfo.skewedColNames = storage.skewed_columns;
  wire.skewedInfo.skewedColValues = storage.skewed_values;
  if (storage.skewed_columns.empty()) wire.skewedInfo.skewedColValueLocationMaps.clear();
  wire.__isset.skewedInfo = true;
  wire.__set_storedAsSubDirectories(storage.stored_as_directories);
}

hms::ResourceType::type to_wire(ResourceKind kind) {
  if (kind == ResourceKind::file) return hms::ResourceType::FILE;
  return kind == ResourceKind::archive ? hms::ResourceType::ARCHIVE : hms::ResourceType::JAR;
}

ResourceKind from_wire(hms::ResourceType::type type) {
  if (type == hms::ResourceType::FILE) return ResourceKind::file;
  return type == hms::ResourceType::ARCHIVE ? ResourceKind::archive : ResourceKind::jar;
}

}  // namespace

DatabaseRecord from_wire(hms::Database&& database) {
  const auto rest = std::make_shared<hms::Database>(std::move(database));
  return {.name = take(rest->name),
          .description = take(rest->description),
          .location = rest->locationUri,
          .parameters = take_properties(rest->parameters),
          .owner = take(rest->ownerName),
          .other_fields = rest};
}

hms::Database to_wire(const DatabaseRecord& database) {
  auto wire = rest_of<hms::Database>(database.other_fields);
  wire.__set_name(database.name);
  HIVELINK_SET_TEXT(wire, description, database.description);
  wire.__isset.locationUri = !database.location.empty() && database.location != wire.locationUri;
  wire.locationUri = database.location;
  wire.__set_parameters(to_wire(database.parameters));
  HIVELINK_SET_TEXT(wire, ownerName, database.owner);
  if (!wire.__isset.ownerType && wire.__isset.ownerName) wire.__set_ownerType(hms::PrincipalType::USER);
  return wire;
}

TableRecord from_wire(hms::Table&& table) {
  const auto rest = std::make_shared<hms::Table>(std::move(table));
  return {.database = take(rest->dbName),
          .name = take(rest->tableName),
          .type = take(rest->tableType),
          .owner = take(rest->owner),
          .create_time = rest->createTime,
          .parameters = take_parameters(rest->parameters),
          .columns = take_columns(rest->sd.cols),
          .partition_keys = take_columns(rest->partitionKeys),
          .storage = take_storage(rest->sd),
          .view_original_text = take(rest->viewOriginalText),
          .view_expanded_text = take(rest->viewExpandedText),
          .other_fields = rest};
}

hms::Table to_wire(const TableRecord& table) {
  auto wire = rest_of<hms::Table>(table.other_fields);
  wire.dbName = table.database;
  wire.tableName = table.name;
  HIVELINK_SET_TEXT(wire, tableType, table.type);
  HIVELINK_SET_TEXT(wire, owner, table.owner);
  wire.createTime = static_cast<std::int32_t>(table.create_time);
  wire.parameters = to_wire(table.parameters);
  put_columns(wire.sd.cols, table.columns);
  put_columns(wire.partitionKeys, table.partition_keys);
  put_storage(wire.sd, table.storage);
  HIVELINK_SET_TEXT(wire, viewOriginalText, table.view_original_text);
  HIVELINK_SET_TEXT(wire, viewExpandedText, table.view_expanded_text);
  if (!table.other_fields) wire.__set_ownerType(hms::PrincipalType::USER);
  return wire;
}

std::vector<PartitionRecord> from_wire(std::vector<hms::Partition>&& partitions) {
  std::vector<PartitionRecord> records;
  records.reserve(partitions.size());
  std::shared_ptr<const std::vector<ColumnRecord>> shared_columns;
  for (hms::Partition& partition : std::vector(std::move(partitions))) {
    const auto rest = std::make_shared<hms::Partition>(std::move(partition));
    std::vector<ColumnRecord> columns = take_columns(rest->sd.cols);
    if (!shared_columns || columns != *shared_columns) {
      shared_columns = std::make_shared<const std::vector<ColumnRecord>>(std::move(columns));
    }
    records.push_back({.values = take(rest->values),
                       .parameters = take_properties(rest->parameters),
                       .columns = shared_columns,
                       .storage = take_storage(rest->sd),
                       .other_fields = rest});
  }
  return records;
}

hms::Partition to_wire(const TableRecord& table, const PartitionRecord& partition) {
  auto wire = rest_of<hms::Partition>(partition.other_fields);
  if (!partition.other_fields && table.other_fields) {
    wire.sd = static_cast<const hms::Table*>(table.other_fields.get())->sd;
    wire.sd.skewedInfo.skewedColValueLocationMaps.clear();
  }
  wire.dbName = table.database;
  wire.tableName = table.name;
  wire.values = partition.values;
  wire.parameters = to_wire(partition.parameters);
  put_columns(wire.sd.cols, *partition.columns);
  put_storage(wire.sd, partition.storage);
  return wire;
}

FunctionRecord from_wire(hms::Function&& function) {
  const auto rest = std::make_shared<hms::Function>(std::move(function));
  FunctionRecord record{.database = take(rest->dbName),
                        .name = take(rest->functionName),
                        .class_name = take(rest->className),
                        .owner = take(rest->ownerName),
                        .other_fields = rest};
  for (hms::ResourceUri& resource : take(rest->resourceUris)) {
    record.resources.push_back({from_wire(resource.resourceType), std::move(resource.uri)});
  }
  return record;
}

hms::Function to_wire(const FunctionRecord& function) {
  auto wire = rest_of<hms::Function>(function.other_fields);
  wire.dbName = function.database;
  wire.functionName = function.name;
  wire.className = function.class_name;
  HIVELINK_SET_TEXT(wire, ownerName, function.owner);
  // Of all records, only a function gets no creation time from the server.
  if (!function.other_fields) wire.createTime = static_cast<std::int32_t>(unix_time());
  for (const Resource& resource : function.resources) {
    hms::ResourceUri& uri = wire.resourceUris.emplace_back();
    uri.resourceType = to_wire(resource.kind);
    uri.uri = resource.uri;
  }
  return wire;
}

std::int64_t unix_time() {
  return std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now()).time_since_epoch().count();
}

}  // namespace hivelink::thrift
