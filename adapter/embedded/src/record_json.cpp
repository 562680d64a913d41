#include "record_json.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <concepts>
#include <stdexcept>

#include "hivelink/detail/text.hpp"

namespace hivelink::detail {
namespace {

namespace json = boost::json;

template <typename T, typename Record>
concept Is = std::same_as<std::remove_const_t<T>, Record>;

// Each record's fields are listed once, for writing and for reading.

void fields(Is<ColumnRecord> auto& r, auto visit) { visit("name", r.name)("type", r.type)("comment", r.comment); }
void fields(Is<SortColumn> auto& r, auto visit) { visit("name", r.name)("ascending", r.ascending); }
void fields(Is<PrimaryKey> auto& r, auto visit) { visit("name", r.name)("columns", r.columns); }
void fields(Is<NotNullRecord> auto& r, auto visit) { visit("name", r.name)("column", r.column); }
void fields(Is<ConstraintRecords> auto& r, auto visit) { visit("primary_key", r.primary_key)("not_null", r.not_null); }
void fields(Is<Resource> auto& r, auto visit) { visit("kind", r.kind)("uri", r.uri); }
void fields(Is<PartitionLayout> auto& r, auto visit) { visit("columns", r.columns)("storage", r.storage); }

void fields(Is<PartitionRow> auto& r, auto visit) {
  visit("values", r.values)("location", r.location)("parameters", r.parameters);
}

void fields(Is<DatabaseRecord> auto& r, auto visit) {
  visit("name", r.name)("description", r.description)("location", r.location);
  visit("parameters", r.parameters)("owner", r.owner);
}

void fields(Is<Storage> auto& r, auto visit) {
  visit("location", r.location)("input_format", r.input_format)("output_format", r.output_format);
  visit("serde", r.serde)("serde_parameters", r.serde_parameters);
  visit("bucket_count", r.bucket_count)("bucket_columns", r.bucket_columns)("sort_columns", r.sort_columns);
  visit("skewed_columns", r.skewed_columns)("skewed_values", r.skewed_values);
  visit("stored_as_directories", r.stored_as_directories);
}

void fields(Is<TableRecord> auto& r, auto visit) {
  visit("database", r.database)("name", r.name)("type", r.type)("owner", r.owner)("create_time", r.create_time);
  visit("parameters", r.parameters)("columns", r.columns)("partition_keys", r.partition_keys)("storage", r.storage);
  visit("view_original_text", r.view_original_text)("view_expanded_text", r.view_expanded_text);
}

void fields(Is<FunctionRecord> auto& r, auto visit) {
  visit("database", r.database)("name", r.name)("class_name", r.class_name)("owner", r.owner)("resources", r.resources);
}

void fields(Is<ColumnStatistics> auto& r, auto visit) {
  visit("kind", r.kind)("null_count", r.null_count)("distinct_count", r.distinct_count)("min", r.min)("max", r.max);
  visit("max_length", r.max_length)("average_length", r.average_length);
  visit("true_count", r.true_count)("false_count", r.false_count);
}

constexpr auto names_for(ResourceKind /*any*/) { return std::to_array<std::string_view>({"jar", "file", "archive"}); }
constexpr auto names_for(StatisticsKind /*any*/) {
  return std::to_array<std::string_view>(
      {"boolean", "integer", "floating", "decimal", "string", "binary", "date", "timestamp"});
}

template <typename T>
concept Map = std::same_as<T, Parameters> || requires { typename T::mapped_type; };
template <typename T>
concept List = std::same_as<T, std::vector<typename T::value_type>>;

template <typename T>
void write(json::value& out, const T& in);
template <typename T>
void read(const json::value& in, T& out);

struct Writer {
  json::object& object;
  const Writer& operator()(const char* key, const auto& field) const {
    write(object[key], field);
    return *this;
  }
};

struct Reader {
  const json::object& object;
  const Reader& operator()(const char* key, auto& field) const {
    read(object.at(key), field);
    return *this;
  }
};

template <typename T>
void write(json::value& out, const T& in) {
  if constexpr (std::convertible_to<T, std::string_view> || std::integral<T>) {
    out = in;
  } else if constexpr (std::same_as<T, double>) {
    out = fmt::to_string(in);  // JSON's numbers have no infinity.
  } else if constexpr (std::is_enum_v<T>) {
    out = names_for(in).at(static_cast<std::size_t>(in));
  } else if constexpr (std::same_as<T, StatisticsBound>) {
    if (const auto* integer = std::get_if<std::int64_t>(&in)) out = *integer;
    if (const auto* digits = std::get_if<std::string>(&in)) out = *digits;
    if (const auto* number = std::get_if<double>(&in)) write(out.emplace_object()["floating"], *number);
  } else if constexpr (std::same_as<T, std::optional<PrimaryKey>>) {
    if (in) write(out, *in);
  } else if constexpr (Map<T>) {
    json::object& object = out.emplace_object();
    object.reserve(in.size());
    for (const auto& [key, item] : in) write(object[key], item);
  } else if constexpr (List<T>) {
    json::array& array = out.emplace_array();
    for (const auto& item : in) write(array.emplace_back(nullptr), item);
  } else {
    fields(in, Writer{out.emplace_object()});
  }
}

template <typename T>
void read(const json::value& in, T& out) {
  if constexpr (std::same_as<T, std::string>) {
    out = std::string_view(in.as_string());
  } else if constexpr (std::same_as<T, bool>) {
    out = in.as_bool();
  } else if constexpr (std::integral<T>) {
    out = in.to_number<T>();
  } else if constexpr (std::same_as<T, double>) {
    out = parse_number<double>(in.as_string()).value();
  } else if constexpr (std::is_enum_v<T>) {
    constexpr auto names = names_for(T{});
    const auto* const found = std::ranges::find(names, std::string_view(in.as_string()));
    if (found == names.end()) throw std::invalid_argument("unknown kind");
    out = static_cast<T>(found - names.begin());
  } else if constexpr (std::same_as<T, StatisticsBound>) {
    if (in.is_number()) read(in, out.template emplace<std::int64_t>());
    if (in.is_string()) read(in, out.template emplace<std::string>());
    if (in.is_object()) read(in.at("floating"), out.template emplace<double>());
  } else if constexpr (std::same_as<T, std::optional<PrimaryKey>>) {
    if (!in.is_null()) read(in, out.emplace());
  } else if constexpr (std::same_as<T, Parameters>) {
    Properties properties;
    read(in, properties);
    out = properties;
  } else if constexpr (Map<T>) {
    for (const auto& item : in.as_object())
      read(item.value(), out.try_emplace(out.end(), std::string(item.key()))->second);
  } else if constexpr (List<T>) {
    for (const json::value& item : in.as_array()) read(item, out.emplace_back());
  } else {
    fields(out, Reader{in.as_object()});
  }
}

}  // namespace

template <typename Record>
std::string to_json(const Record& record) {
  json::value value;
  write(value, record);
  return json::serialize(value);
}

template <typename Record>
Record from_json(std::string_view text) {
  Record record;
  // Whatever bytes were written must read back.
  json::parse_options options;
  options.allow_invalid_utf8 = true;
  read(json::parse(text, {}, options), record);
  return record;
}

#define HIVELINK_STORED_AS_JSON(Record)        \
  template std::string to_json(const Record&); \
  template Record from_json<Record>(std::string_view)

HIVELINK_STORED_AS_JSON(DatabaseRecord);
HIVELINK_STORED_AS_JSON(TableRecord);
HIVELINK_STORED_AS_JSON(ConstraintRecords);
HIVELINK_STORED_AS_JSON(PartitionLayout);
HIVELINK_STORED_AS_JSON(PartitionRow);
HIVELINK_STORED_AS_JSON(FunctionRecord);
HIVELINK_STORED_AS_JSON(ColumnStatisticsMap);

}  // namespace hivelink::detail
