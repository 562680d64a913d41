#include "cast_type.hpp"

#include <fmt/core.h>

#include <unordered_set>

#include "hivelink/detail/type_parser.hpp"
#include "literals.hpp"
#include "parser.hpp"
#include "type_rules.hpp"

namespace hivelink::detail::expr {
namespace {

constexpr std::string_view character_set = " CHARACTER SET `UTF-16LE`";

std::string name_without_size(const DataType& type) {
  switch (type.kind()) {
    case TypeKind::character: return "CHAR";
    case TypeKind::varchar: return "VARCHAR";
    case TypeKind::binary: return "BINARY";
    case TypeKind::varbinary: return "VARBINARY";
    case TypeKind::decimal: return "DECIMAL";
    case TypeKind::integer: return "INTEGER";
    case TypeKind::time: return "TIME";
    case TypeKind::timestamp:
    case TypeKind::timestamp_ltz: return "TIMESTAMP";
    default: return to_string(type.with_nullable(true));
  }
}

class CastTypeParser {
 public:
  explicit CastTypeParser(TokenCursor& in) : in_(in) {}

  CastType parse() && {
    DataType type = in_.accept("INTERVAL") ? interval() : with_suffixes();
    return {std::move(text_), std::move(type)};
  }

 private:
  DataType interval() {
    const IntervalQualifier qualifier = parse_interval_qualifier(in_);
    text_ = "INTERVAL " + qualifier.text;
    return qualifier.type();
  }

  DataType with_suffixes() {
    DataType type = constructed();
    // In a cast, unlike in a column, the elements of `INT ARRAY` are NOT NULL.
    for (std::string_view suffix; !(suffix = accept_one_of(in_, {"ARRAY", "MULTISET"})).empty();) {
      text_.append(" ").append(suffix);
      type = suffix == "ARRAY" ? DataType::array(type.not_null()) : DataType::multiset(type.not_null());
    }
    return type;
  }

  DataType member() {
    const TokenCursor::Nested nested(in_);
    DataType type = with_suffixes();
    if (in_.accept("NULL") || !in_.accept_all({"NOT", "NULL"})) return with_nullable_fields(type);
    text_ += " NOT NULL";
    return type.not_null();
  }

  DataType constructed() {
    if (in_.accept("ROW")) return row();
    const std::string_view name = accept_one_of(in_, {"ARRAY", "MULTISET", "MAP"});
    if (name.empty()) return scalar();
    in_.expect("<");
    text_.append(name).append("< ");
    DataType type = member();
    if (name == "MAP") {
      in_.expect(",");
      text_ += ", ";
      type = DataType::map(std::move(type), member());
    } else {
      type = name == "ARRAY" ? DataType::array(std::move(type)) : DataType::multiset(std::move(type));
    }
    in_.expect(">");
    text_ += " >";
    return type;
  }

  DataType row() {
    const bool round = in_.accept("(");
    if (!round) in_.expect("<");
    text_ += round ? "ROW(" : "ROW< ";
    std::vector<Field> fields;
    std::unordered_set<std::string> names;
    do {
      if (!fields.empty()) text_ += ", ";
      const Span span = in_.peek().span();
      std::string name = in_.identifier("a field name");
      if (!names.insert(name).second) {
        in_.fail<InvalidArgument>(span, fmt::format("the ROW has two fields named {}", quote_identifier(name)));
      }
      text_.append(quote_identifier(name)).append(" ");
      fields.push_back({std::move(name), member()});
      if (in_.peek().kind == TokenKind::string) text_.append(" ").append(parse_literal(in_)->text);
    } while (in_.accept(","));
    round ? in_.expect(")") : in_.expect(">");
    text_ += round ? ")" : " >";
    return DataType::row(std::move(fields));
  }

  // The type parser gives the meaning; its tokens are then read again for their spelling.
  DataType scalar() {
    const std::size_t begin = in_.mark();
    DataType type = parse_type(in_, TypeSyntax::ddl);
    const std::size_t end = in_.mark();
    while (is_collection(type)) type = DataType(type.element());
    in_.rewind(begin);
    const std::string_view own_name = accept_one_of(in_, {"STRING", "BYTES", "TIMESTAMP_LTZ"});
    text_ += own_name.empty() ? name_without_size(type) : std::string(own_name);
    while (in_.mark() < end && !in_.at("NOT") && !in_.at("NULL") && !in_.at("ARRAY") && !in_.at("MULTISET")) {
      const Token& token = in_.next();
      if (type.kind() == TypeKind::raw) continue;
      if (token.kind == TokenKind::number) text_ += std::to_string(parse_number<int>(token.text).value_or(0));
      if (token.kind == TokenKind::symbol) text_ += token.text == "," ? ", " : token.text;
    }
    if (own_name.empty() && type.kind() == TypeKind::timestamp_ltz) text_ += " WITH LOCAL TIME ZONE";
    if (is_text(type) && in_.accept_all({"CHARACTER", "SET"})) {
      if (!iequals(in_.peek().text, "`UTF-16LE`")) in_.fail_expected("`UTF-16LE`");
      in_.next();
      text_ += character_set;
    }
    return type.kind() == TypeKind::time ? DataType::time(std::min(type.precision(), 3)) : type.with_nullable(true);
  }

  TokenCursor& in_;
  std::string text_;
};

}  // namespace

CastType parse_cast_type(TokenCursor& in) {
  const Span first = in.peek().span();
  try {
    return CastTypeParser(in).parse();
  } catch (Error& error) {
    if (!error.diagnostic().location) error.diagnostic().location = in.source().locate(first);
    throw;
  }
}

std::optional<std::string> implicit_cast_text(const DataType& type) {
  const auto sized = [&] { return fmt::format("{}({})", name_without_size(type), type.precision()); };
  switch (type.kind()) {
    case TypeKind::character:
    case TypeKind::varchar: return sized().append(character_set);
    case TypeKind::binary:
    case TypeKind::varbinary:
    case TypeKind::time:
    case TypeKind::timestamp: return sized();
    case TypeKind::timestamp_ltz: return sized() + " WITH LOCAL TIME ZONE";
    case TypeKind::array:
    case TypeKind::multiset: {
      const auto element = implicit_cast_text(type.element());
      return element ? std::optional(*element + (type.kind() == TypeKind::array ? " ARRAY" : " MULTISET")) : element;
    }
    case TypeKind::row: {
      std::string text = "ROW(";
      for (const Field& field : type.fields()) {
        const auto member = implicit_cast_text(field.type);
        if (!member) return std::nullopt;
        text +=
            fmt::format("{}{} {}", &field == type.fields().data() ? "" : ", ", quote_identifier(field.name), *member);
      }
      return text + ")";
    }
    case TypeKind::decimal: return to_string(type.with_nullable(true));
    case TypeKind::map:
    case TypeKind::interval:
    case TypeKind::raw:
    case TypeKind::legacy:
    case TypeKind::timestamp_tz:
    case TypeKind::null: return std::nullopt;
    default: return name_without_size(type);
  }
}

}  // namespace hivelink::detail::expr
