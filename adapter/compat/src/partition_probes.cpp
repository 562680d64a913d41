#include <fmt/format.h>

#include "probe.hpp"

namespace hivelink::compat {
namespace {

using enum Expectation;

PartitionSpec spec_of(std::string value) { return {{"k", std::move(value)}}; }

void create_with(const Scratch& scratch, const DataType& key_type, std::initializer_list<const char*> values) {
  std::vector<Partition> partitions;
  for (const char* value : values) partitions.push_back({.spec = spec_of(value)});
  scratch.catalog.create_table(scratch.path, partitioned_table(key_type), IfExists::fail);
  scratch.catalog.add_partitions(scratch.path, partitions, IfExists::fail);
}

Difference expect_only(const Scratch& scratch, const std::vector<PartitionSpec>& expected) {
  return unless(scratch.catalog.list_partitions(scratch.path) == expected, "other partitions are listed");
}

Difference values_differing_in_case(const Scratch& scratch) {
  create_with(scratch, DataType::string(), {"A", "a"});
  return expect_only(scratch, {spec_of("A"), spec_of("a")});
}

Difference rename_and_drop(const Scratch& scratch) {
  create_with(scratch, DataType::string(), {"a/b", "c"});
  scratch.catalog.alter_partition(
      scratch.path, spec_of("c"), [](Partition& p) { p.spec = spec_of("d"); }, IfMissing::fail);
  scratch.catalog.drop_partition(scratch.path, spec_of("a/b"), IfMissing::fail);
  return expect_only(scratch, {spec_of("d")});
}

/// `filter`, in the server's grammar, must select `high` and not `low`.
Probe server_filter(const char* type, const char* low, const char* high, const char* filter) {
  return {"partitions", fmt::format("filter on the server, {} key", type), varies, [=](const Scratch& scratch) {
            create_with(scratch, parse_type(type), {low, high});
            const auto found = scratch.metastore.filter_partitions(scratch.path, filter, 2);
            if (!found) throw Unsupported("the server cannot evaluate it, so hivelink filters the names itself");
            return unless(found->size() == 1 && found->front().values.at(0) == high, "it selects other partitions");
          }};
}

}  // namespace

void add_partition_probes(std::vector<Probe>& probes) {
  const auto add = [&](std::string name, const std::optional<std::string>& value, const DataType& type) {
    probes.push_back({"partitions", std::move(name), always_kept,
                      [=](const Scratch& scratch) { return round_trip_partition(scratch, value, type); }});
  };
  for (const char* value : {"a/b", "10:30", "x+y", "50%", "%2F", "a b", "k=v", R"(it's "#1"?)", R"(\{[*]}^)", ".."}) {
    add(fmt::format("value {}", value), value, DataType::string());
  }
  add("NULL in a STRING key", std::nullopt, DataType::string());
  add("NULL in an INT key", std::nullopt, DataType::integer());
  add("DATE key", "2024-02-29", DataType::date());
  add("TIMESTAMP key", "2024-02-29 10:30:00.5", DataType::timestamp(9));
  probes.insert(probes.end(),
                {
                    {"partitions", "values that differ only in case", always_kept, values_differing_in_case},
                    {"partitions", "rename and drop", always_kept, rename_and_drop},
                    server_filter("STRING", "a", "b", "k > 'a'"),
                    server_filter("INT", "9", "10", "k > 9"),
                    server_filter("VARCHAR(5)", "a", "b", "k > 'a'"),
                });
}

}  // namespace hivelink::compat
