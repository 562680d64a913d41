#include "hivelink/hive_type.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "hive_limits.hpp"
#include "hivelink/detail/text_buffer.hpp"
#include "hivelink/detail/type_parser.hpp"
#include "hivelink/limits.hpp"

namespace hivelink {
namespace {

using detail::Token;
using detail::TokenCursor;
using detail::TokenKind;

struct KindName {
  detail::Keyword name;
  HiveKind kind;
};

// The first name of a kind is the one that is printed.
constexpr auto kind_names = std::to_array<KindName>({
    {"string", HiveKind::string},
    {"int", HiveKind::integer},
    {"bigint", HiveKind::bigint},
    {"double", HiveKind::float64},
    {"boolean", HiveKind::boolean},
    {"timestamp", HiveKind::timestamp},
    {"date", HiveKind::date},
    {"float", HiveKind::float32},
    {"tinyint", HiveKind::tinyint},
    {"smallint", HiveKind::smallint},
    {"decimal", HiveKind::decimal},
    {"char", HiveKind::character},
    {"varchar", HiveKind::varchar},
    {"binary", HiveKind::binary},
    {"array", HiveKind::array},
    {"map", HiveKind::map},
    {"struct", HiveKind::structure},
    {"uniontype", HiveKind::uniontype},
    {"void", HiveKind::void_type},
    {"timestamp with local time zone", HiveKind::timestamp_local_tz},
    {"interval_year_month", HiveKind::interval_year_month},
    {"interval_day_time", HiveKind::interval_day_time},
    {"timestamplocaltz", HiveKind::timestamp_local_tz},
    {"integer", HiveKind::integer},
    {"dec", HiveKind::decimal},
    {"numeric", HiveKind::decimal},
    {"real", HiveKind::float32},
});
constexpr std::size_t plain_kinds =
    std::ranges::find(kind_names, HiveKind::decimal, &KindName::kind) - kind_names.begin();

enum class FieldNames { bare, quoted };

void append(detail::TextBuffer& out, const HiveType& type, FieldNames names) {
  out += std::ranges::find(kind_names, type.kind, &KindName::kind)->name.text;
  if (type.kind == HiveKind::decimal)
    out.append("(").append_number(type.size).append(",").append_number(type.scale) += ')';
  if (type.kind == HiveKind::character || type.kind == HiveKind::varchar)
    out.append("(").append_number(type.size) += ')';
  if (type.kind < HiveKind::array) return;
  out += '<';
  for (const HiveField& field : type.fields) {
    if (&field != type.fields.data()) out += ',';
    if (type.kind == HiveKind::structure) {
      (names == FieldNames::quoted ? out.append_quoted(field.name, '`') : out.append(field.name)) += ':';
    }
    append(out, field.type, names);
  }
  out += '>';
}

class HiveTypeParser {
 public:
  HiveTypeParser(TokenCursor& in, FieldNames names, const WarningHandler& warn) : in_(in), names_(names), warn_(warn) {}

  HiveType type() {
    HiveType result{kind()};
    switch (result.kind) {
      case HiveKind::character: length(result, hive_char_limit); break;
      case HiveKind::varchar: length(result, hive_varchar_limit); break;
      case HiveKind::decimal: decimal(result); break;
      case HiveKind::float64: in_.accept("PRECISION"); break;
      case HiveKind::timestamp:
        if (in_.accept_all({"WITH", "LOCAL", "TIME", "ZONE"})) result.kind = HiveKind::timestamp_local_tz;
        break;
      default:
        if (result.kind >= HiveKind::array) fields(result);
    }
    if (in_.at("(")) in_.fail(in_.peek().span(), fmt::format("Hive's {} takes no size", to_string(result)));
    return result;
  }

 private:
  HiveKind kind() {
    for (const auto& [name, kind] : kind_names) {
      if (in_.accept(name)) return kind;
    }
    std::vector<std::string> names;
    names.reserve(kind_names.size());
    for (const auto& entry : kind_names) names.emplace_back(entry.name.text);
    in_.fail_expected("a Hive type", detail::suggest(in_.peek().text, names));
  }

  int number(int least, int most, std::string_view what) {
    const Span span = in_.peek().span();
    const std::int64_t value = in_.integer("a whole number");
    if (value < least || value > most) {
      in_.fail<InvalidArgument>(span, fmt::format("the {} must be between {} and {}", what, least, most));
    }
    return static_cast<int>(value);
  }

  void length(HiveType& type, int most) {
    in_.expect("(");
    type.size = number(1, most, "length");
    in_.expect(")");
  }

  void decimal(HiveType& type) {
    type.size = 10;
    if (!in_.accept("(")) return;
    type.size = number(1, 38, "precision");
    if (in_.accept(",")) type.scale = number(0, type.size, "scale");
    in_.expect(")");
  }

  // A stored name is not quoted, and may hold spaces and dots.
  std::string field_name() {
    if (names_ == FieldNames::quoted || in_.peek().kind == TokenKind::quoted_identifier) {
      return in_.identifier("a field name");
    }
    const Token& first = in_.peek();
    const auto in_name = [&] {
      const TokenKind kind = in_.peek().kind;
      return kind == TokenKind::word || kind == TokenKind::number || in_.at(".") || in_.at("..");
    };
    if (!in_name()) in_.fail_expected("a field name");
    while (in_name()) in_.next();
    const Span span = in_.span_from(first);
    return std::string(in_.source().text().substr(span.offset, span.length));
  }

  void fields(HiveType& parent) {
    const TokenCursor::Nested nested(in_);
    const bool named = parent.kind == HiveKind::structure;
    if (named && names_ == FieldNames::bare && in_.accept("<>")) return;
    const std::size_t count = parent.kind == HiveKind::array ? 1 : parent.kind == HiveKind::map ? 2 : limits::columns;
    in_.expect("<");
    do {
      HiveField& field = parent.fields.emplace_back();
      if (named) {
        field.name = field_name();
        in_.expect(":");
      }
      field.type = type();
      if (named && in_.at("COMMENT")) drop_comment(field);
    } while (parent.fields.size() < count && in_.accept(","));
    if (parent.kind == HiveKind::map && parent.fields.size() < count) in_.expect(",");
    if (count == limits::columns && in_.at(",")) {
      in_.fail<LimitExceeded>(in_.peek().span(), fmt::format("a struct has at most {} fields", limits::columns));
    }
    in_.expect(">");
  }

  void drop_comment(const HiveField& field) {
    const Span span = in_.next().span();
    in_.string_literal("a comment");
    if (!warn_) return;
    warn_({fmt::format("the comment on field {} is not stored", detail::quote_identifier(field.name)),
           "a metastore keeps comments only on whole columns", in_.source().locate(span)});
  }

  TokenCursor& in_;
  FieldNames names_;
  const WarningHandler& warn_;
};

std::string print(const HiveType& type, FieldNames names) {
  detail::TextBuffer out;
  append(out, type, names);
  return out.str();
}

}  // namespace

bool operator==(const HiveType& a, const HiveType& b) {
  return a.kind == b.kind && a.size == b.size && a.scale == b.scale && a.fields == b.fields;
}

std::string to_string(const HiveType& type) { return print(type, FieldNames::bare); }
std::string to_ddl(const HiveType& type) { return print(type, FieldNames::quoted); }

HiveType parse_hive_type(std::string_view text) {
  // Most stored columns have one of the first types, which need no lexer.
  for (const auto& [name, kind] : std::span(kind_names).first(plain_kinds)) {
    if (text == name.text) return {kind};
  }
  const Source source("<type>", std::string(text));
  TokenCursor cursor(source, Dialect::hive);
  HiveType type = HiveTypeParser(cursor, FieldNames::bare, {}).type();
  if (!cursor.peek().text.empty()) cursor.fail_expected("the end of the type");
  return type;
}

HiveType detail::parse_hive_type(TokenCursor& cursor, const WarningHandler& warn) {
  return HiveTypeParser(cursor, FieldNames::quoted, warn).type();
}

}  // namespace hivelink
