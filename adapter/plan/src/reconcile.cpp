#include <algorithm>
#include <array>

#include "comparison.hpp"
#include "hivelink/ddl.hpp"
#include "hivelink/detail/catalog_checks.hpp"
#include "hivelink/detail/column_index.hpp"
#include "hivelink/detail/text.hpp"
#include "hivelink/metastore_rules.hpp"

namespace hivelink::plan {
namespace {

using detail::ColumnIndex;
using detail::iequals;

std::string_view value_of(const Properties& properties, std::string_view key) {
  const auto found = properties.find(key);
  return found == properties.end() ? std::string_view() : found->second;
}

// Makes `key` in `to` as it is in `from`, present or not.
void copy_key(const Properties& from, Properties& to, const std::string& key) {
  to.erase(key);
  if (const auto found = from.find(key); found != from.end()) to.insert(*found);
}

// An export masks the credentials in a comment, as it cannot take them from the environment.
void keep_masked(std::string& wanted, const std::string& live) {
  if (wanted != live && wanted == mask_text(live)) wanted = live;
}

// `/data/t` stands for `hdfs://namenode:8020/data/t/`: the server completes a location from its default file system.
bool same_location(std::string_view wanted, std::string_view live) {
  if (wanted.empty() || wanted == live) return true;
  const auto scheme = [](std::string_view uri) {
    const std::size_t colon = uri.find(':');
    return uri.substr(0, colon < uri.find('/') ? colon : 0);
  };
  if (live.empty() || (!scheme(wanted).empty() && !iequals(scheme(wanted), scheme(live)))) return false;
  const std::string key = location_key(wanted);
  const std::string live_key = location_key(live);
  if (scheme(wanted).empty() && !wanted.starts_with('/')) return live_key.ends_with(key);
  return key == (key.starts_with('/') ? live_key.substr(live_key.find('/')) : live_key);
}

// Hive's own DDL stores `HiveIgnoreKeyTextOutputFormat` where Flink stores `IgnoreKeyTextOutputFormat`.
bool same_file_format(const Storage& wanted, const Storage& live) {
  if (wanted.input_format.empty() && wanted.serde.empty()) return true;  // A storage handler chooses.
  const auto name = [](const Storage& storage) {
    return file_format_of({.input_format = storage.input_format,
                           .output_format = storage.output_format,
                           .serde = stored_as("textfile").serde});
  };
  if (wanted.serde != live.serde || wanted.input_format != live.input_format) return false;
  return wanted.output_format == live.output_format || (name(wanted) && name(wanted) == name(live));
}

// The serde properties that ROW FORMAT DELIMITED sets. Only these go when a script no longer has them.
bool is_row_format(std::string_view key) {
  return key.ends_with(".delim") || key == "serialization.null.format" || key == "serialization.format";
}

void reconcile_serde(Properties& wanted, const Properties& live) {
  const std::string_view format = value_of(wanted, "serialization.format");
  const std::string_view delimiter = value_of(wanted, "field.delim");
  const std::string_view live_format = value_of(live, "serialization.format");
  const auto is_implied = [&](std::string_view value) { return value.empty() || value == "1" || value == delimiter; };
  if (delimiter == value_of(live, "field.delim") && is_implied(format) && is_implied(live_format)) {
    copy_key(live, wanted, "serialization.format");
  }
  // Hive 2 and Hive 3 each store their own spelling of this key, and hivelink both.
  const auto collection = [](const Properties& properties) {
    return value_of(properties, properties.contains("collection.delim") ? "collection.delim" : "colelction.delim");
  };
  if (collection(wanted) == collection(live)) {
    copy_key(live, wanted, "collection.delim");
    copy_key(live, wanted, "colelction.delim");
  }
  for (const auto& entry : live) {
    if (!is_row_format(entry.first)) wanted.insert(entry);
  }
}

void reconcile_storage(Storage& wanted, const Storage& live) {
  if (same_location(wanted.location, live.location)) wanted.location = live.location;
  if (same_file_format(wanted, live)) {
    wanted.input_format = live.input_format;
    wanted.output_format = live.output_format;
    wanted.serde = live.serde;
  }
  reconcile_serde(wanted.serde_parameters, live.serde_parameters);
  if (wanted.bucket_columns.empty() && live.bucket_columns.empty()) {
    wanted.bucket_count = live.bucket_count;
    wanted.sort_columns = live.sort_columns;
  }
  if (wanted.skewed_columns.empty() && live.skewed_columns.empty()) {
    wanted.stored_as_directories = live.stored_as_directories;
  }
}

// A Hive table's parameters do not say who set them. Those of Flink's Hive connector can only be a script's.
bool is_connector_option(std::string_view key) {
  constexpr auto prefixes =
      std::to_array<std::string_view>({"sink.", "scan.", "source.", "lookup.", "streaming-source.",
                                       "partition.time-extractor.", "partition.default-name", "auto-compaction",
                                       "compaction.file-size", "compaction.small-files.", "compaction.parallelism"});
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return key.starts_with(prefix); });
}

// Every commit to an Iceberg table changes these. A script's older values would undo the commits since.
bool is_iceberg_state(std::string_view key) {
  return key.ends_with(iceberg_metadata_key) || key.starts_with("current-") || key == "snapshot-count" ||
         key == "default-partition-spec" || key == "default-sort-order" || key == "uuid";
}

void reconcile_parameters(Table& wanted, const Table& live) {
  wanted = as_declared(std::move(wanted));
  if (is_iceberg(live)) std::erase_if(wanted.options, [](const auto& entry) { return is_iceberg_state(entry.first); });
  if (iequals(value_of(wanted.options, purge_key), value_of(live.options, purge_key)))
    copy_key(live.options, wanted.options, std::string(purge_key));
  Properties foreign = live.options;
  std::erase_if(foreign, [](const auto& entry) { return is_connector_option(entry.first); });
  if (live.external && live.options.contains(translated_key)) {
    if (!wanted.external) {
      wanted.external = true;
      if (!iequals(value_of(wanted.options, "transactional"), "true")) {
        wanted.options.erase("transactional");
        wanted.options.erase("transactional_properties");
      }
    } else if (!as_declared(live).external) {
      // The script now says EXTERNAL, so a drop must no longer delete the files.
      stop_purging(foreign);
    }
  }
  wanted.options.merge(foreign);
}

void reconcile_columns(Table& wanted, const Table& live) {
  // Such a table leaves its columns to its serde, and Hive stores a copy.
  if (wanted.storage && wanted.columns.size() == wanted.partition_keys.size()) {
    wanted.columns.insert(wanted.columns.begin(), live.columns.begin(),
                          live.columns.end() - static_cast<std::ptrdiff_t>(live.partition_keys.size()));
  }
  const ColumnIndex index(live.columns);
  for (Column& column : wanted.columns) {
    const Column* old = index.find(column.name);
    if (old == nullptr) continue;
    keep_masked(column.comment, old->comment);
    if (column.comment.empty() && old->comment == "from deserializer") column.comment = old->comment;
  }
}

void reconcile_key(Table& wanted, const Table& live) {
  auto& key = wanted.primary_key;
  if (!key || !live.primary_key || key->columns != live.primary_key->columns) return;
  if (key->name.empty() || (!wanted.storage && key->name == detail::flink_key_name(*key))) key = live.primary_key;
}

}  // namespace

ObjectType type_of(const Table& table) { return table.view ? ObjectType::view : ObjectType::table; }

std::string kind_of(const Table& table) {
  if (is_hive_compatible(table)) return table.view ? "Hive view" : "Hive table";
  return table.view ? "Flink view" : "generic table";
}

Table reconcile(Table wanted, const Table& live) {
  wanted.owner = live.owner;
  if (wanted == live) return wanted;
  keep_masked(wanted.comment, live.comment);
  reconcile_columns(wanted, live);
  reconcile_key(wanted, live);
  if (is_hive_compatible(live)) reconcile_parameters(wanted, live);
  if (wanted.storage && live.storage) reconcile_storage(*wanted.storage, *live.storage);
  if (wanted.view) {
    if (wanted.view->expanded == live.view->expanded) wanted.view = live.view;
    wanted.options.insert(live.options.begin(), live.options.end());
  }
  return wanted;
}

// Job scripts start with a bare CREATE DATABASE IF NOT EXISTS, which must not wipe what others have set.
Database reconcile(const Database& wanted, Database live) {
  if (!wanted.comment.empty() && wanted.comment != mask_text(live.comment)) live.comment = wanted.comment;
  if (!same_location(wanted.location, live.location)) live.location = wanted.location;
  for (const auto& [key, value] : wanted.properties) live.properties[key] = value;
  return live;
}

void keep_spelling(Table& target, const Table& live, const Table& respelled) {
  if (target.view) {
    if (respelled.view && target.view->expanded == respelled.view->expanded) target.view = live.view;
    return;
  }
  const ColumnIndex live_index(live.columns);
  const ColumnIndex index(respelled.columns);
  for (Column& column : target.columns) {
    const Column* same = column.kind == ColumnKind::computed ? index.find(column.name) : nullptr;
    if (same == nullptr || same->expression != column.expression || same->type != column.type) continue;
    const Column& old = *live_index.find(column.name);
    column.expression = old.expression;
    column.type = old.type;
  }
  if (target.watermark == respelled.watermark) target.watermark = live.watermark;
}

}  // namespace hivelink::plan
