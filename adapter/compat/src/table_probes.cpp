// Types, table kinds, constraints and alters.
#include <fmt/format.h>

#include <array>

#include "probe.hpp"

namespace hivelink::compat {
namespace {

using enum Expectation;

constexpr std::array types_of_both_kinds = {"BOOLEAN",
                                            "TINYINT",
                                            "SMALLINT",
                                            "INT",
                                            "BIGINT",
                                            "FLOAT",
                                            "DOUBLE",
                                            "DECIMAL(38, 18)",
                                            "CHAR(255)",
                                            "VARCHAR(65535)",
                                            "STRING",
                                            "BYTES",
                                            "DATE",
                                            "TIMESTAMP(9)",
                                            "ARRAY<INT>",
                                            "MAP<STRING, INT>",
                                            "ROW<a INT, b ARRAY<ROW<c STRING>>>"};

constexpr std::array generic_only_types = {"BINARY(4)",
                                           "VARBINARY(4)",
                                           "TIME(0)",
                                           "TIMESTAMP(3)",
                                           "TIMESTAMP_LTZ(3)",
                                           "MULTISET<STRING>",
                                           "ARRAY<INT NOT NULL> NOT NULL",
                                           "RAW('java.lang.Object', 'AAAA')"};

/// Tables of other engines may have these, although Flink cannot read them.
constexpr std::array hive_only_types = {"uniontype<int,string>", "timestamp with local time zone", "void"};

/// A probe that stores `table` after `edit`, and compares.
Probe table_probe(std::string group, std::string name, Expectation expectation, Table table, const Edit<Table>& edit) {
  edit(table);
  return {std::move(group), std::move(name), expectation,
          [table](const Scratch& scratch) { return compare_tables(table, scratch.round_trip(table)); }};
}

void add_types(std::vector<Probe>& probes) {
  const auto add = [&](const char* group, const Table& base, const char* type) {
    probes.push_back(
        table_probe(group, type, always_kept, base, [&](Table& t) { t.columns[0].type = parse_type(type); }));
  };
  for (const char* type : types_of_both_kinds) add("generic types", generic_table(), type);
  for (const char* type : generic_only_types) add("generic types", generic_table(), type);
  for (const char* type : types_of_both_kinds) add("hive types", hive_table(), type);
  for (const char* type : hive_only_types) {
    probes.push_back({"hive types", type, varies, [type](const Scratch& scratch) {
                        TableRecord record = scratch.new_record();
                        record.columns[0].type = type;
                        return compare_text(type, scratch.round_trip(record).columns.at(0).type);
                      }});
  }
}

void make_streaming(Table& table) {
  const DataType time = DataType::timestamp(3);
  table.columns.push_back({.name = "At", .type = time, .kind = ColumnKind::metadata, .metadata_key = "timestamp"});
  table.columns.push_back(
      {.name = "twice", .type = DataType::integer(), .kind = ColumnKind::computed, .expression = "`b` * 2"});
  table.watermark = {"At", "`At` - INTERVAL '5' SECOND", time};
}

void make_bucketed(Table& table) {
  table.storage = stored_as("orc");
  table.storage->bucket_count = 4;
  table.storage->bucket_columns = {"b"};
  table.storage->sort_columns = {{"a", false}};
}

Difference generic_record_type(const Scratch& scratch) {
  scratch.catalog.create_table(scratch.path, generic_table(), IfExists::fail);
  return compare_text("MANAGED_TABLE", scratch.read_record().type);
}

Difference punctuation_in_name(const Scratch& scratch) {
  TableRecord record = scratch.new_record();
  record.name += "-x";
  scratch.metastore.create_table(record, {});
  return unless(scratch.metastore.get_table({record.database, record.name}).has_value(), "it is not found again");
}

void add_kinds(std::vector<Probe>& probes) {
  const auto add = [&](std::string name, Expectation expectation, const Table& base, const Edit<Table>& edit) {
    probes.push_back(table_probe("tables", std::move(name), expectation, base, edit));
  };
  add("generic, with computed and metadata columns and a watermark", always_kept, generic_table(), make_streaming);
  probes.push_back({"tables", "generic, the record's table type", varies, generic_record_type});
  add("Hive, managed", varies, hive_table(), [](Table& t) { t.external = false; });
  for (const char* format : {"textfile", "orc", "parquet"}) {
    add(fmt::format("Hive, external, {}", format), always_kept, partitioned_table(),
        [&](Table& t) { t.storage = stored_as(format); });
  }
  add("Hive, bucketed and sorted", always_kept, hive_table(), make_bucketed);
  add("view", always_kept, {.columns = {{"a", DataType::integer()}}},
      [](Table& t) { t.view = {"SELECT 1 AS a", "SELECT 1 AS `a`"}; });
  probes.push_back({"tables", "a hyphen in the name", varies, punctuation_in_name});
}

Difference one_key_name_twice(const Scratch& scratch) {
  // Before Hive 4 the name must be unique in the whole metastore, so it carries that of the scratch database.
  Table table = hive_table();
  table.primary_key = {{"b"}, scratch.path.database};
  scratch.catalog.create_table(scratch.other_path(), table, IfExists::fail);
  return compare_tables(table, scratch.round_trip(table));
}

void add_constraints(std::vector<Probe>& probes) {
  const auto add = [&](std::string name, Expectation expectation, const Table& base, const Edit<Table>& edit) {
    probes.push_back(table_probe(std::string(serial_group), std::move(name), expectation, base, edit));
  };
  const auto two_column_key = [](Table& t) { t.primary_key = {.columns = {"b", "a"}}; };
  const auto not_null = [](Table& t) { t.columns[0].type = t.columns[0].type.not_null(); };
  add("generic, primary key", always_kept, generic_table(), two_column_key);
  add("generic, NOT NULL", always_kept, generic_table(), not_null);
  add("Hive, primary key", always_kept, hive_table(), two_column_key);
  add("Hive, NOT NULL", varies, hive_table(), not_null);
  add("Hive, primary key on a partition column", varies, partitioned_table(),
      [](Table& t) { t.primary_key = {.columns = {"b", "k"}}; });
  probes.push_back({std::string(serial_group), "Hive, one key name on two tables", varies, one_key_name_twice});
}

Probe type_change(const char* from, const char* to, Expectation expectation) {
  return {"alters", fmt::format("column from {} to {}", from, to), expectation, [=](const Scratch& scratch) {
            TableRecord record = scratch.new_record();
            record.columns[0].type = from;
            record = scratch.round_trip(record);
            record.columns.at(0).type = to;
            scratch.metastore.alter_table(scratch.path, record, {});
            return compare_text(to, scratch.read_record().columns.at(0).type);
          }};
}

Difference add_column(const Scratch& scratch) {
  Table table = scratch.round_trip(hive_table());
  const auto edit = [](Table& t) { t.columns.push_back({"c", DataType::date()}); };
  scratch.catalog.alter_table(scratch.path, edit, IfMissing::fail);
  edit(table);
  return compare_tables(table, scratch.catalog.get_table(scratch.path));
}

Difference rename_table(const Scratch& scratch) {
  const Table table = scratch.round_trip(generic_table());
  scratch.catalog.rename_table(scratch.path, scratch.other_path().name, IfMissing::fail);
  return compare_tables(table, scratch.catalog.get_table(scratch.other_path()));
}

Difference compare_and_swap(const Scratch& scratch) {
  TableRecord record = scratch.round_trip(scratch.new_record());
  record.parameters.set("probe", "stale");
  try {
    scratch.metastore.alter_table(scratch.path, record,
                                  {.expected_ddl_time = "1", .check = ExpectationCheck::server_only});
  } catch (const Conflict&) {
    return {};
  }
  return "ignored: an alter based on a stale read is accepted";
}

}  // namespace

void add_table_probes(std::vector<Probe>& probes) {
  add_types(probes);
  add_kinds(probes);
  add_constraints(probes);
  probes.insert(probes.end(), {
                                  {"alters", "add a column", always_kept, add_column},
                                  {"alters", "rename a table", always_kept, rename_table},
                                  type_change("int", "bigint", always_kept),
                                  type_change("bigint", "int", varies),
                                  type_change("string", "double", varies),
                                  type_change("struct<x:int>", "struct<x:int,y:int>", varies),
                                  {"alters", "compare-and-swap", varies, compare_and_swap},
                              });
}

}  // namespace hivelink::compat
