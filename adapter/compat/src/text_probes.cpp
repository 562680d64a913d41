// Long and non-ASCII text, in each column of the metastore's schema that holds a user's words.
#include <fmt/format.h>

#include "probe.hpp"

namespace hivelink::compat {
namespace {

using enum Expectation;

/// Stores a text in one place and compares what comes back.
struct Place {
  const char* name;
  Difference (*round_trip)(const Scratch&, const std::string&);
};

/// `field` picks the place in a table's record.
template <typename Field>
Difference in_table(const Scratch& scratch, const std::string& text, Field field) {
  TableRecord record = scratch.new_record();
  field(record) = text;
  record = scratch.round_trip(record);
  return compare_text(text, field(record));
}

Difference in_parameter(const Scratch& scratch, const std::string& text, std::string_view key) {
  TableRecord record = scratch.new_record();
  record.parameters.set(key, text);
  return compare_text(text, value_of(scratch.round_trip(record).parameters, key));
}

constexpr Place table_comment{"table comment", [](const Scratch& scratch, const std::string& text) {
                                return in_parameter(scratch, text, "comment");
                              }};

constexpr Place table_option{"table option", [](const Scratch& scratch, const std::string& text) {
                               return in_parameter(scratch, text, "flink.probe");
                             }};

constexpr Place column_comment{
    "column comment", [](const Scratch& scratch, const std::string& text) {
      return in_table(scratch, text, [](TableRecord& t) -> std::string& { return t.columns.at(0).comment; });
    }};

constexpr Place column_name{"column name", [](const Scratch& scratch, const std::string& text) {
                              return in_table(scratch, text,
                                              [](TableRecord& t) -> std::string& { return t.columns.at(0).name; });
                            }};

constexpr Place column_type{
    "column type", [](const Scratch& scratch, const std::string& text) {
      const std::string type = fmt::format("struct<{}:int>", text.substr(std::string_view("struct<:int>").size()));
      return in_table(scratch, type, [](TableRecord& t) -> std::string& { return t.columns.at(0).type; });
    }};

constexpr Place view_text{"view text", [](const Scratch& scratch, const std::string& text) {
                            TableRecord record = scratch.new_record();
                            record.type = "VIRTUAL_VIEW";
                            record.parameters.clear();
                            record.view_original_text = record.view_expanded_text = text;
                            return compare_text(text, scratch.round_trip(record).view_expanded_text);
                          }};

constexpr Place database_property{
    "database property", [](const Scratch& scratch, const std::string& text) {
      const auto read = scratch.round_trip_database([&](DatabaseRecord& d) { d.parameters["probe"] = text; });
      return compare_text(text, value_of(read.parameters, "probe"));
    }};

constexpr Place partition_value{"partition value", [](const Scratch& scratch, const std::string& text) {
                                  return round_trip_partition(scratch, text);
                                }};

}  // namespace

void add_text_probes(std::vector<Probe>& probes) {
  const auto add = [&](std::string_view group, const Place& place, std::string_view label, const std::string& text,
                       Expectation expectation) {
    probes.push_back({std::string(group), fmt::format("{}, {}", place.name, label), expectation,
                      [=](const Scratch& scratch) { return place.round_trip(scratch, text); }});
  };
  const auto add_long = [&](const Place& place, std::size_t length, Expectation expectation) {
    add(slow_group, place, fmt::format("{} characters", length), std::string(length, 'x'), expectation);
  };
  add_long(column_comment, 256, always_kept);
  add_long(column_comment, 4000, varies);
  add_long(table_option, 4000, always_kept);
  add_long(table_option, 30'000, varies);
  add_long(table_option, 100'000, varies);
  add_long(column_type, 4000, always_kept);
  add_long(column_type, 30'000, varies);
  add_long(view_text, 30'000, varies);
  add_long(database_property, 4000, always_kept);
  add_long(partition_value, 200, always_kept);

  // A latin1 column holds the first of these, and MySQL's three-byte utf8 the second too.
  add(unicode_group, table_comment, "Latin-1", "café", always_kept);
  for (const Place& place :
       {table_comment, column_comment, column_name, view_text, database_property, partition_value}) {
    add(unicode_group, place, "Chinese", "订单", always_kept);
  }
  add(unicode_group, table_comment, "emoji", "🚚", always_kept);
}

}  // namespace hivelink::compat
