// Statistics, functions and databases.
#include <fmt/format.h>

#include "probe.hpp"

namespace hivelink::compat {
namespace {

using enum Expectation;

/// Creates a table whose first column has `type`; with a `partition`, that partition too.
void create_for_statistics(const Scratch& scratch, const char* type, const PartitionSpec& partition) {
  Table table = partition.empty() ? hive_table() : partitioned_table();
  table.columns[0].type = parse_type(type);
  scratch.catalog.create_table(scratch.path, table, IfExists::fail);
  if (!partition.empty()) scratch.catalog.add_partition(scratch.path, {.spec = partition}, IfExists::fail);
}

Probe sizes(std::string name, const PartitionSpec& partition) {
  return {"statistics", std::move(name), always_kept, [=](const Scratch& scratch) {
            const TableStatistics written{5'000'000'000, 3, 4096, 8192};
            create_for_statistics(scratch, "INT", partition);
            scratch.catalog.set_statistics(scratch.path, written, partition);
            return unless(scratch.catalog.get_statistics(scratch.path, partition) == written, "the figures changed");
          }};
}

Probe column(const char* type, Expectation expectation, const ColumnStatistics& statistics,
             const PartitionSpec& partition = {}) {
  return {"statistics", fmt::format("{} column{}", type, partition.empty() ? "" : " of a partition"), expectation,
          [=](const Scratch& scratch) {
            const ColumnStatisticsMap written{{"a", statistics}};
            create_for_statistics(scratch, type, partition);
            scratch.catalog.set_column_statistics(scratch.path, written, partition);
            return unless(scratch.catalog.get_column_statistics(scratch.path, partition) == written,
                          "the figures changed");
          }};
}

ColumnStatistics range(StatisticsKind kind, StatisticsBound min, StatisticsBound max) {
  return {.kind = kind, .null_count = 1, .distinct_count = 7, .min = std::move(min), .max = std::move(max)};
}

Probe function(std::string name, const Function& written) {
  return {"functions", std::move(name), always_kept, [=](const Scratch& scratch) {
            scratch.catalog.create_function(scratch.path, written, IfExists::fail);
            return unless(scratch.catalog.get_function(scratch.path) == written, "it came back different");
          }};
}

/// A server stores the names of resources and never opens them.
std::vector<Resource> resources() {
  return {{ResourceKind::jar, "file:/opt/udf/a.jar"},
          {ResourceKind::file, "file:/opt/udf/b.txt"},
          {ResourceKind::archive, "file:/opt/udf/c.zip"}};
}

Difference database_comment(const Scratch& scratch) {
  const auto read = scratch.round_trip_database([](DatabaseRecord& d) { d.description = "altered"; });
  return unless(read.description == "altered", "accepted, but not stored");
}

Difference database_property(const Scratch& scratch) {
  const auto read = scratch.round_trip_database([](DatabaseRecord& d) { d.parameters["Team"] = "data"; });
  return compare_text("data", value_of(read.parameters, "Team"));
}

}  // namespace

void add_object_probes(std::vector<Probe>& probes) {
  using enum StatisticsKind;
  const PartitionSpec partition{{"k", "a/b"}};
  probes.insert(
      probes.end(),
      {
          sizes("rows and sizes of a table", {}),
          sizes("rows and sizes of a partition", partition),
          column("BOOLEAN", always_kept, {.kind = boolean, .null_count = 1, .true_count = 2, .false_count = 3}),
          column("BIGINT", always_kept, range(integer, -1, 5'000'000'000)),
          column("DOUBLE", always_kept, range(floating, -0.5, 1e100)),
          column("DECIMAL(10, 2)", always_kept, range(decimal, "-1.25", "99999999.99")),
          column("STRING", always_kept, {.kind = string, .distinct_count = 7, .max_length = 9, .average_length = 2.5}),
          column("BYTES", always_kept, {.kind = binary, .null_count = 1, .max_length = 9, .average_length = 2.5}),
          column("DATE", always_kept, range(date, -1, 19'782)),
          column("TIMESTAMP(9)", varies, range(timestamp, 1, 1'709'202'600)),
          column("BIGINT", always_kept, range(integer, 1, 9), partition),
          function("Java", {"com.example.Udf"}),
          function("Scala", {"com.example.Udf", FunctionLanguage::scala}),
          function("Python", {"module.udf", FunctionLanguage::python}),
          function("with resources", {.class_name = "com.example.Udf", .resources = resources()}),
          {"databases", "alter a property", always_kept, database_property},
          {"databases", "alter the comment", varies, database_comment},
      });
}

}  // namespace hivelink::compat
