#include "fixture.hpp"

namespace hivelink::test {

ClientSettings settings_for(const std::vector<std::uint16_t>& ports) {
  ClientSettings settings{.uri_selection = UriSelection::sequential, .user = "etl"};
  for (const std::uint16_t port : ports) settings.endpoints.push_back({.host = "127.0.0.1", .port = port});
  return settings;
}

TableRecord sample_table(const ObjectPath& path) {
  return {.database = path.database,
          .name = path.name,
          .type = "MANAGED_TABLE",
          .columns = {{"id", "int", "the key"}, {"name", "string"}},
          .partition_keys = {{"dt", "string"}},
          .storage = stored_as("textfile")};
}

std::vector<PartitionRecord> sample_partitions(const TableRecord& table, const Names& values) {
  PartitionRecord model{.columns = std::make_shared<std::vector<ColumnRecord>>(table.columns),
                        .storage = table.storage};
  model.storage.location.clear();
  std::vector<PartitionRecord> partitions;
  for (const std::string& value : values) partitions.emplace_back(model).values = {value};
  return partitions;
}

Names numbered(const std::string& prefix, int count) {
  Names names;
  for (int i = 0; i < count; ++i) names.push_back(prefix + std::to_string(i));
  return names;
}

std::pair<TableRecord, AlterTableOptions> with_parameter(TableRecord table, const std::string& key) {
  const std::string time(table.parameters.at("transient_lastDdlTime"));
  const AlterTableOptions options{.expected_ddl_time = time};
  table.parameters["transient_lastDdlTime"] = std::to_string(std::stoll(time) + 1);
  table.parameters[key] = "set";
  return {std::move(table), options};
}

void remove_database(Metastore& store, const std::string& name) {
  for (const std::string& table : store.list_tables(name)) store.drop_table({name, table}, Files::keep);
  for (const std::string& function : store.list_functions(name)) store.drop_function({name, function});
  if (store.get_database(name)) store.drop_database(name, Files::remove_if_managed);
}

ScratchDatabase::ScratchDatabase(std::uint16_t port) : store(open_thrift_metastore(settings_for({port}))) {
  store->create_database({.name = db});
}

ScratchDatabase::~ScratchDatabase() { EXPECT_NO_THROW(remove_database(*store, db)); }

TableRecord ScratchDatabase::create_table(const std::string& name, const ConstraintRecords& constraints) const {
  store->create_table(sample_table({db, name}), constraints);
  return store->get_table({db, name}).value();
}

CallObserver CallLog::observer() {
  return [this](const CallEvent& event) {
    const std::lock_guard lock(mutex_);
    std::string& call = calls_.emplace_back(event.method);
    if (!event.failure.empty()) call.append(": ").append(event.failure);
  };
}

Names CallLog::take() {
  const std::lock_guard lock(mutex_);
  return std::exchange(calls_, {});
}

}  // namespace hivelink::test
