// The library's half of the interoperability tests: library_side write|describe HOST PORT DATABASE.
// `write` mirrors ApiObjects.java, and `describe` mirrors Description.java with one Python tuple a line.

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <string>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

#include "hivelink/hive_catalog.hpp"
#include "hivelink/thrift_metastore.hpp"

namespace hivelink {
namespace {

ColumnStatistics ranged(StatisticsKind kind, std::int64_t nulls, std::int64_t distinct, StatisticsBound min,
                        StatisticsBound max) {
  return {.kind = kind, .null_count = nulls, .distinct_count = distinct, .min = std::move(min), .max = std::move(max)};
}

void write(Catalog& catalog, const std::string& database) {
  using enum StatisticsKind;
  const ObjectPath measured{database, "measured"};
  catalog.set_statistics(measured, {5'000'000'000, 3, 4096, 8192});
  catalog.set_column_statistics(
      measured,
      {{"id", ranged(integer, 1, 80, -7, 9'000'000'000)},
       {"ratio", ranged(floating, 2, 70, -0.25, 1.5)},
       {"price", ranged(decimal, 3, 60, "-129.75", "32768.5")},
       {"label", {.kind = string, .null_count = 4, .distinct_count = 50, .max_length = 12, .average_length = 4.5}},
       {"payload", {.kind = binary, .null_count = 5, .max_length = 64, .average_length = 20.25}},
       {"paid", {.kind = boolean, .null_count = 6, .true_count = 30, .false_count = 40}},
       {"born", ranged(date, 7, 20, -365, 19'723)}});

  const ObjectPath parts{database, "parts"};
  const PartitionSpec spec{{"region", "north/east"}, {"hr", "23"}};
  catalog.add_partition(parts, {.spec = spec, .properties = {{"source", "api"}}}, IfExists::fail);
  catalog.set_statistics(parts, {11, 2, 300, 400}, spec);
  catalog.set_column_statistics(parts, {{"id", ranged(integer, 0, 10, 1, 11)}}, spec);

  catalog.create_function({database, "with_resources"},
                          {.class_name = "com.example.Lookup",
                           .resources = {{ResourceKind::jar, "file:///opt/udf/lookup.jar"},
                                         {ResourceKind::file, "file:///opt/udf/words.txt"},
                                         {ResourceKind::archive, "file:///opt/udf/model.zip"}}},
                          IfExists::fail);
}

std::string bound_text(const StatisticsBound& bound) {
  if (const auto* integer = std::get_if<std::int64_t>(&bound)) return fmt::to_string(*integer);
  if (const auto* floating = std::get_if<double>(&bound)) return fmt::to_string(*floating);
  return std::get<std::string>(bound);
}

std::string figures(const ColumnStatistics& s) {
  switch (s.kind) {
    case StatisticsKind::boolean: return fmt::format("{}, {}", s.true_count, s.false_count);
    case StatisticsKind::binary: return fmt::format("{}, {}", s.max_length, s.average_length);
    case StatisticsKind::string: return fmt::format("{}, {}, {}", s.distinct_count, s.max_length, s.average_length);
    default: return fmt::format("{}, {}, {}", s.distinct_count, bound_text(s.min), bound_text(s.max));
  }
}

class Description {
 public:
  explicit Description(const Catalog& catalog) : catalog_(catalog) {}

  void database(const std::string& name) {
    object_ = "database";
    const Database stored = catalog_.get_database(name);
    put("comment", stored.comment);
    put("property.hive.database.location-uri", stored.location);
    put_all("property.", stored.properties);
    put_list("views", catalog_.list_views(name));
    for (const auto& table_name : catalog_.list_tables(name)) table({name, table_name});
    for (const auto& function_name : catalog_.list_functions(name)) function({name, function_name});
  }

 private:
  void print(const std::string& key, const std::string& value) const {
    fmt::print("{}\n", std::tuple(object_, key, value));
  }

  void put(const std::string& key, const std::string& value) const {
    if (!value.empty()) print(key, value);
  }

  void put_list(const std::string& key, const std::vector<std::string>& values) const {
    put(key, fmt::to_string(fmt::join(values, ",")));
  }

  void put_all(const std::string& prefix, const Properties& values) const {
    for (const auto& [key, value] : values) print(prefix + key, value);
  }

  void table(const ObjectPath& path) {
    object_ = "table " + path.name;
    const Table stored = catalog_.get_table(path);
    put("comment", stored.comment);
    put_all("option.", stored.options);
    schema(stored);
    if (stored.view) {
      put("query.original", stored.view->original);
      put("query.expanded", stored.view->expanded);
      return;
    }
    put_list("partition_keys", stored.partition_keys);
    if (!stored.storage) return;
    put("storage.external", fmt::to_string(stored.external));
    storage(*stored.storage);
    if (stored.partition_keys.empty()) return statistics(path, {});
    for (const auto& spec : catalog_.list_partitions(path)) partition(path, stored.partition_keys, spec);
  }

  void schema(const Table& stored) const {
    std::size_t position = 0;
    for (const Column& column : stored.columns) {
      const std::string key = fmt::format("column.{}", position++);
      put(key + ".name", column.name);
      put(key + ".type", to_string(column.type, TypeStyle::stored));
      put(key + ".comment", column.comment);
      put(key + ".expression", column.expression);
      if (column.kind != ColumnKind::metadata) continue;
      put(key + ".metadata", column.metadata_key.empty() ? column.name : column.metadata_key);
      put(key + ".virtual", fmt::to_string(column.is_virtual));
    }
    if (stored.watermark) {
      put("watermark.column", stored.watermark->column);
      put("watermark.expression", stored.watermark->expression);
    }
    if (stored.primary_key) {
      put("primary_key.name", stored.primary_key->name);
      put_list("primary_key.columns", stored.primary_key->columns);
    }
  }

  void storage(const Storage& stored) const {
    put("storage.location", stored.location);
    put("storage.input_format", stored.input_format);
    put("storage.output_format", stored.output_format);
    put("storage.serde", stored.serde);
    put_all("storage.serde.", stored.serde_parameters);
  }

  void partition(const ObjectPath& path, const std::vector<std::string>& keys, const PartitionSpec& spec) {
    std::vector<std::string> values;
    values.reserve(keys.size());
    for (const auto& key : keys) values.push_back(spec.at(key).value_or("null"));
    object_ = fmt::format("partition {} {}", path.name, fmt::join(values, "|"));
    const Partition stored = catalog_.get_partition(path, spec);
    put("property.hive.location-uri", stored.location);
    put_all("property.", stored.properties);
    statistics(path, spec);
  }

  void statistics(const ObjectPath& path, const PartitionSpec& spec) const {
    const TableStatistics s = catalog_.get_statistics(path, spec);
    if (s.row_count > 0) {
      // Flink takes 0 for unknown too.
      const auto known = [](std::optional<std::int64_t> figure) { return figure > 0 ? *figure : -1; };
      put("statistics", fmt::format("[{}, {}, {}, {}]", known(s.row_count), known(s.file_count), known(s.total_size),
                                    known(s.raw_data_size)));
    }
    for (const auto& [name, column] : catalog_.get_column_statistics(path, spec)) {
      put("statistics." + name, fmt::format("[{}, {}]", column.null_count, figures(column)));
    }
  }

  void function(const ObjectPath& path) {
    constexpr std::array languages{"JAVA", "SCALA", "PYTHON"};
    constexpr std::array kinds{"JAR", "FILE", "ARCHIVE"};
    object_ = "function " + path.name;
    const Function stored = catalog_.get_function(path);
    put("class", stored.class_name);
    put("language", languages.at(static_cast<std::size_t>(stored.language)));
    std::vector<std::string> resources;
    resources.reserve(stored.resources.size());
    for (const auto& [kind, uri] : stored.resources) {
      resources.push_back(fmt::format("{} {}", kinds.at(static_cast<std::size_t>(kind)), uri));
    }
    std::ranges::sort(resources);
    put_list("resources", resources);
  }

  const Catalog& catalog_;
  std::string object_;
};

}  // namespace
}  // namespace hivelink

int main(int argc, char** argv) {
  using namespace hivelink;
  const std::vector<std::string> args(argv + 1, argv + argc);
  const Endpoint endpoint{.host = args.at(1), .port = static_cast<std::uint16_t>(std::stoi(args.at(2)))};
  HiveCatalog catalog(open_thrift_metastore({.endpoints = {endpoint}}));
  if (args.at(0) == "write") {
    write(catalog, args.at(3));
  } else {
    Description(catalog).database(args.at(3));
  }
}
