#include "hivelink/data_type.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "hivelink/detail/text.hpp"
#include "hivelink/detail/type_parser.hpp"
#include "hivelink/detail/type_printer.hpp"
#include "hivelink/error.hpp"
#include "hivelink/limits.hpp"
#include "interval_units.hpp"

namespace hivelink {
namespace {

int in_range(int value, int least, int most, std::string_view what) {
  if (value < least || value > most) {
    throw InvalidArgument(fmt::format("the {} must be between {} and {}, not {}", what, least, most, value));
  }
  return value;
}

int length_of(int length) { return in_range(length, 0, DataType::max_length, "length"); }
int fraction_of(int precision) { return in_range(precision, 0, 9, "precision of fractional seconds"); }

const DataType& part_of(const DataType& type, std::size_t index) {
  if (index >= type.fields().size()) throw InvalidArgument(fmt::format("{} has no such part", to_string(type)));
  return type.fields()[index].type;
}

class TypePrinter {
 public:
  TypePrinter(detail::TextBuffer& out, TypeStyle style) : out_(out), summary_(style == TypeStyle::summary) {}

  void append(const DataType& type) {
    append_nullable(type);
    if (!type.nullable()) out_ += " NOT NULL";
  }

 private:
  void append_nullable(const DataType& type) {
    switch (type.kind()) {
      case TypeKind::character: return sized("CHAR", type.length());
      case TypeKind::varchar:
        if (type.length() != DataType::max_length) return sized("VARCHAR", type.length());
        return summary_ ? text("STRING") : text("VARCHAR(2147483647)");
      case TypeKind::boolean: return text("BOOLEAN");
      case TypeKind::binary: return sized("BINARY", type.length());
      case TypeKind::varbinary:
        return summary_ && type.length() == DataType::max_length ? text("BYTES") : sized("VARBINARY", type.length());
      case TypeKind::decimal:
        out_.append("DECIMAL(").append_number(type.precision()).append(", ").append_number(type.scale()).append(")");
        return;
      case TypeKind::tinyint: return text("TINYINT");
      case TypeKind::smallint: return text("SMALLINT");
      case TypeKind::integer: return text("INT");
      case TypeKind::bigint: return text("BIGINT");
      case TypeKind::float32: return text("FLOAT");
      case TypeKind::float64: return text("DOUBLE");
      case TypeKind::date: return text("DATE");
      case TypeKind::time: return sized("TIME", type.precision());
      case TypeKind::timestamp: return sized("TIMESTAMP", type.precision());
      case TypeKind::timestamp_tz: return sized("TIMESTAMP", type.precision(), " WITH TIME ZONE");
      case TypeKind::timestamp_ltz:
        return summary_ ? sized("TIMESTAMP_LTZ", type.precision())
                        : sized("TIMESTAMP", type.precision(), " WITH LOCAL TIME ZONE");
      case TypeKind::interval: return interval(type);
      case TypeKind::array: return nested("ARRAY", type);
      case TypeKind::multiset: return nested("MULTISET", type);
      case TypeKind::map: return nested("MAP", type);
      case TypeKind::row: return nested("ROW", type);
      case TypeKind::raw: return opaque("RAW", type);
      case TypeKind::legacy: return opaque("LEGACY", type);
      case TypeKind::null: return text("NULL");
    }
  }

  [[gnu::always_inline]] void text(std::string_view text) { out_ += text; }

  [[gnu::always_inline]] void sized(std::string_view name, int size, std::string_view suffix = {}) {
    out_.append(name).append("(").append_number(size).append(")").append(suffix);
  }

  [[gnu::noinline]] void interval(const DataType& type) {
    const IntervalUnit from = type.interval_from();
    const IntervalUnit to = type.interval_to();
    out_.append("INTERVAL ").append(name_of(from));
    if (from == IntervalUnit::year || from == IntervalUnit::day) sized("", type.precision());
    if (to != from) out_.append(" TO ").append(name_of(to));
    if (to == IntervalUnit::second) sized("", type.scale());
  }

  [[gnu::noinline]] void nested(std::string_view name, const DataType& type) {
    out_.append(name).append("<");
    for (const Field& field : type.fields()) {
      if (&field != type.fields().data()) out_ += ", ";
      if (type.kind() == TypeKind::row) out_.append_quoted(field.name, '`') += ' ';
      append(field.type);
      if (!field.comment.empty()) out_.append(" ").append(detail::quote_string(field.comment));
    }
    out_ += '>';
  }

  [[gnu::noinline]] void opaque(std::string_view name, const DataType& type) {
    out_ += fmt::format("{}({}, {})", name, detail::quote_string(type.fields()[0].name),
                        detail::quote_string(type.fields()[1].name));
  }

  detail::TextBuffer& out_;
  bool summary_;
};

}  // namespace

template <typename Fields>
DataType DataType::constructed(TypeKind kind, Fields&& fields) {
  DataType type(kind);
  for (const Field& field : fields) type.depth_ = std::max(type.depth_, field.type.depth_);
  if (++type.depth_ > limits::nesting) {
    throw LimitExceeded(fmt::format("the type is nested more than {} levels deep", limits::nesting));
  }
  type.field_count_ = static_cast<std::uint32_t>(fields.size());
  auto owner = std::make_shared<const Fields>(std::forward<Fields>(fields));
  const Field* const first = owner->data();
  type.fields_ = {std::move(owner), first};
  return type;
}

DataType DataType::character(int length) { return {TypeKind::character, length_of(length)}; }
DataType DataType::varchar(int length) { return {TypeKind::varchar, length_of(length)}; }
DataType DataType::binary(int length) { return {TypeKind::binary, length_of(length)}; }
DataType DataType::varbinary(int length) { return {TypeKind::varbinary, length_of(length)}; }
DataType DataType::time(int precision) { return {TypeKind::time, fraction_of(precision)}; }
DataType DataType::timestamp(int precision) { return {TypeKind::timestamp, fraction_of(precision)}; }
DataType DataType::timestamp_tz(int precision) { return {TypeKind::timestamp_tz, fraction_of(precision)}; }
DataType DataType::timestamp_ltz(int precision) { return {TypeKind::timestamp_ltz, fraction_of(precision)}; }

DataType DataType::decimal(int precision, int scale) {
  DataType type(TypeKind::decimal, in_range(precision, 1, 38, "precision of a decimal"));
  type.scale_ = static_cast<std::uint8_t>(in_range(scale, 0, precision, "scale of this decimal"));
  return type;
}

DataType DataType::interval(IntervalUnit from, IntervalUnit to, int precision, int fraction) {
  if (to < from || (from <= IntervalUnit::month) != (to <= IntervalUnit::month)) {
    throw InvalidArgument(fmt::format("there is no INTERVAL {} TO {}", name_of(from), name_of(to)));
  }
  DataType type(TypeKind::interval, 2);
  if (from == IntervalUnit::year) type.size_ = in_range(precision, 1, 4, "precision of years");
  if (from == IntervalUnit::day) type.size_ = in_range(precision, 1, 6, "precision of days");
  type.scale_ = static_cast<std::uint8_t>(to == IntervalUnit::second ? fraction_of(fraction) : 6);
  type.from_ = from;
  type.to_ = to;
  return type;
}

DataType DataType::array(DataType element) {
  return constructed(TypeKind::array, std::array{Field{.type = std::move(element)}});
}

DataType DataType::multiset(DataType element) {
  return constructed(TypeKind::multiset, std::array{Field{.type = std::move(element)}});
}

DataType DataType::map(DataType key, DataType value) {
  return constructed(TypeKind::map, std::array{Field{.type = std::move(key)}, Field{.type = std::move(value)}});
}

DataType DataType::row(std::vector<Field> fields) {
  if (fields.size() > limits::columns) throw LimitExceeded(fmt::format("a ROW has at most {} fields", limits::columns));
  std::vector<std::string_view> names;
  names.reserve(fields.size());
  for (const Field& field : fields) {
    if (detail::trim(field.name).empty()) throw InvalidArgument("a ROW field's name cannot be blank");
    names.emplace_back(field.name);
  }
  std::ranges::sort(names);
  if (const auto twice = std::ranges::adjacent_find(names); twice != names.end()) {
    throw InvalidArgument(fmt::format("this ROW has two fields named {}", detail::quote_identifier(*twice)));
  }
  return constructed(TypeKind::row, std::move(fields));
}

DataType DataType::raw(std::string class_name, std::string serializer_snapshot) {
  return constructed(TypeKind::raw, std::array{Field{std::move(class_name)}, Field{std::move(serializer_snapshot)}});
}

DataType DataType::legacy(std::string root, std::string type_information) {
  return constructed(TypeKind::legacy, std::array{Field{std::move(root)}, Field{std::move(type_information)}});
}

DataType DataType::with_nullable(bool nullable) const {
  DataType copy = *this;
  copy.nullable_ = nullable || kind_ == TypeKind::null;
  return copy;
}

const DataType& DataType::element() const { return part_of(*this, 0); }
const DataType& DataType::key() const { return part_of(*this, 0); }
const DataType& DataType::value() const { return part_of(*this, 1); }

bool operator==(const DataType& a, const DataType& b) {
  return a.kind_ == b.kind_ && a.nullable_ == b.nullable_ && a.size_ == b.size_ && a.scale_ == b.scale_ &&
         a.from_ == b.from_ && a.to_ == b.to_ && (a.fields_ == b.fields_ || std::ranges::equal(a.fields(), b.fields()));
}

void detail::append_type(TextBuffer& out, const DataType& type, TypeStyle style) {
  TypePrinter(out, style).append(type);
}

std::string to_string(const DataType& type, TypeStyle style) {
  detail::TextBuffer out;
  detail::append_type(out, type, style);
  return out.str();
}

DataType detail::with_fields(const DataType& type, std::vector<Field> fields) {
  switch (type.kind()) {
    case TypeKind::array: return DataType::array(fields[0].type).with_nullable(type.nullable());
    case TypeKind::multiset: return DataType::multiset(fields[0].type).with_nullable(type.nullable());
    case TypeKind::map: return DataType::map(fields[0].type, fields[1].type).with_nullable(type.nullable());
    case TypeKind::row: return DataType::row(std::move(fields)).with_nullable(type.nullable());
    default: return type;
  }
}

DataType detail::without_field_comments(const DataType& type) {
  if (type.fields().empty()) return type;
  std::vector<Field> fields;
  fields.reserve(type.fields().size());
  for (const Field& field : type.fields()) fields.push_back({field.name, without_field_comments(field.type)});
  return with_fields(type, std::move(fields));
}

}  // namespace hivelink
