#include "hivelink/detail/type_parser.hpp"

#include <fmt/core.h>

#include <array>
#include <optional>

#include "hivelink/detail/keyword_index.hpp"
#include "interval_units.hpp"

namespace hivelink {
namespace detail {
namespace {

struct PlainType {
  Keyword name;
  DataType (*make)();
};

constexpr auto plain_types = std::to_array<PlainType>({
    {"STRING", DataType::string},
    {"INT", DataType::integer},
    {"BIGINT", DataType::bigint},
    {"BOOLEAN", DataType::boolean},
    {"DATE", DataType::date},
    {"FLOAT", DataType::float32},
    {"INTEGER", DataType::integer},
    {"SMALLINT", DataType::smallint},
    {"TINYINT", DataType::tinyint},
    {"BYTES", DataType::bytes},
});
constexpr KeywordIndex plain_type_index(plain_types, [](const PlainType& type) { return type.name.text; });

const PlainType* plain_type(const Token& token) {
  return plain_type_index.find(token.key, [&](const PlainType& type) { return token.is(type.name); });
}

// What people bring from other databases, and Flink's word for it.
constexpr auto foreign_types = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"TEXT", "STRING"},
    {"LONGTEXT", "STRING"},
    {"CLOB", "STRING"},
    {"JSON", "STRING"},
    {"UUID", "STRING"},
    {"VARCHAR2", "VARCHAR(n)"},
    {"NVARCHAR", "VARCHAR(n)"},
    {"LONG", "BIGINT"},
    {"SHORT", "SMALLINT"},
    {"REAL", "FLOAT"},
    {"NUMBER", "DECIMAL(p, s)"},
    {"BOOL", "BOOLEAN"},
    {"BLOB", "BYTES"},
    {"BYTEA", "BYTES"},
    {"DATETIME", "TIMESTAMP(3)"},
    {"TIMESTAMPTZ", "TIMESTAMP_LTZ(3)"},
    {"STRUCT", "ROW<name TYPE, ...>"},
    {"LIST", "ARRAY<TYPE>"},
});

class TypeParser {
 public:
  TypeParser(TokenCursor& in, TypeSyntax syntax) : in_(in), syntax_(syntax) {}

  DataType type() {
    const Token& first = in_.peek();
    DataType result = base(first);
    if (in_.peek().kind == TokenKind::word) suffixes(result, first);
    return result;
  }

 private:
  // DataType's factories know no positions.
  template <typename Make>
  [[gnu::noinline]] auto located(const Token& first, Make make) {
    try {
      return make();
    } catch (Error& error) {
      if (!error.diagnostic().location) error.diagnostic().location = in_.source().locate(in_.span_from(first));
      throw;
    }
  }

  void suffixes(DataType& type, const Token& first) {
    located(first, [&] {
      nullability(type);
      while (in_.at("ARRAY") || in_.at("MULTISET")) {
        type = in_.next().is("ARRAY") ? DataType::array(std::move(type)) : DataType::multiset(std::move(type));
        nullability(type);
      }
    });
  }

  void nullability(DataType& type) {
    if (!in_.accept("NULL") && in_.accept_all({"NOT", "NULL"})) type = type.not_null();
  }

  DataType base(const Token& first) {
    const PlainType* plain = plain_type(first);
    if (plain == nullptr) return located(first, [&] { return with_parameters(); });
    in_.next();
    return without_size(plain->make);
  }

  DataType with_parameters() {
    if (in_.accept("TIMESTAMP")) return timestamp();
    if (in_.accept("DECIMAL") || in_.accept("DEC") || in_.accept("NUMERIC")) return decimal();
    if (in_.accept("DOUBLE")) {
      in_.accept("PRECISION");
      return without_size(DataType::float64);
    }
    if (in_.accept("VARCHAR")) return DataType::varchar(varying_length());
    if (in_.accept("CHAR") || in_.accept("CHARACTER")) {
      return in_.accept("VARYING") ? DataType::varchar(varying_length()) : DataType::character(length(1));
    }
    if (in_.accept("VARBINARY")) return DataType::varbinary(varying_length());
    if (in_.accept("BINARY")) {
      return in_.accept("VARYING") ? DataType::varbinary(varying_length()) : DataType::binary(length(1));
    }
    if (in_.accept("TIMESTAMP_LTZ")) return DataType::timestamp_ltz(size_or(6));
    if (in_.accept("TIME")) {
      DataType time = DataType::time(size_or(0));
      in_.accept_all({"WITHOUT", "TIME", "ZONE"});
      return time;
    }
    return constructed();
  }

  DataType constructed() {
    const Token& first = in_.peek();
    if (in_.accept("ROW")) return row();
    if (in_.accept("ARRAY")) return DataType::array(std::move(arguments<1>()[0]));
    if (in_.accept("MULTISET")) return DataType::multiset(arguments<1>()[0]);
    if (in_.accept("MAP")) {
      auto [key, value] = arguments<2>();
      return DataType::map(std::move(key), std::move(value));
    }
    if (in_.accept("RAW")) return opaque(DataType::raw);
    if (syntax_ != TypeSyntax::ddl && in_.accept("LEGACY")) return opaque(DataType::legacy);
    if (in_.accept("INTERVAL")) return outside_ddl(interval(), first, "store the length as a BIGINT");
    if (in_.accept("NULL")) return outside_ddl({}, first, "give the type that the values would have");
    fail_unknown();
  }

  DataType outside_ddl(DataType type, const Token& first, std::string hint) {
    if (syntax_ != TypeSyntax::ddl) return type;
    in_.fail<UnsupportedType>(in_.span_from(first), fmt::format("Flink's DDL does not accept {}", to_string(type)),
                              std::move(hint));
  }

  [[noreturn]] void fail_unknown() const {
    const Token& token = in_.peek();
    if (token.kind != TokenKind::word) in_.fail_expected("a type");
    for (const auto& [foreign, flink] : foreign_types) {
      if (in_.at(foreign)) in_.fail_expected("a type", fmt::format("in Flink, write {}", flink));
    }
    std::vector<std::string> names = {"TIMESTAMP", "TIMESTAMP_LTZ", "DECIMAL", "DOUBLE", "VARCHAR", "ARRAY"};
    for (const PlainType& plain : plain_types) names.emplace_back(plain.name.text);
    in_.fail_expected("a type", suggest(token.text, names));
  }

  [[nodiscard]] DataType without_size(DataType (*make)()) const {
    if (in_.at("(")) refuse_size(make);
    return make();
  }

  [[noreturn, gnu::cold]] void refuse_size(DataType (*make)()) const {
    in_.fail(in_.peek().span(), fmt::format("{} takes no size", to_string(make())), "leave it out");
  }

  int number() {
    const Span span = in_.peek().span();
    const std::int64_t value = in_.integer("a whole number");
    if (value > DataType::max_length) {
      in_.fail<InvalidArgument>(span, fmt::format("a size cannot be above {}", DataType::max_length));
    }
    return static_cast<int>(value);
  }

  int size_or(int absent) {
    if (!in_.accept("(")) return absent;
    const int size = number();
    in_.expect(")");
    return size;
  }

  int length(int absent) {
    const int value = size_or(absent);
    if (value == 0) throw InvalidArgument("the length must be at least 1");
    return value;
  }

  int varying_length() { return length(syntax_ == TypeSyntax::stored ? 1 : DataType::max_length); }

  DataType decimal() {
    if (!in_.accept("(")) return DataType::decimal(10, 0);
    const int precision = number();
    const int scale = in_.accept(",") ? number() : 0;
    in_.expect(")");
    return DataType::decimal(precision, scale);
  }

  DataType timestamp() {
    const int precision = size_or(6);
    const Token& zone = in_.peek();
    if (in_.accept_all({"WITH", "LOCAL", "TIME", "ZONE"})) return DataType::timestamp_ltz(precision);
    if (in_.accept_all({"WITH", "TIME", "ZONE"})) {
      return outside_ddl(DataType::timestamp_tz(precision), zone, "use TIMESTAMP_LTZ for a point in time");
    }
    in_.accept_all({"WITHOUT", "TIME", "ZONE"});
    return DataType::timestamp(precision);
  }

  IntervalUnit interval_unit() {
    for (std::size_t i = 0; i < interval_unit_names.size(); ++i) {
      if (in_.accept(interval_unit_names[i])) return static_cast<IntervalUnit>(i);
    }
    in_.fail_expected("YEAR, MONTH, DAY, HOUR, MINUTE or SECOND");
  }

  DataType interval() {
    const IntervalUnit from = interval_unit();
    const int precision = from == IntervalUnit::year || from == IntervalUnit::day ? size_or(2) : 2;
    const IntervalUnit to = in_.accept("TO") ? interval_unit() : from;
    return DataType::interval(from, to, precision, to == IntervalUnit::second ? size_or(6) : 6);
  }

  template <std::size_t Count>
  std::array<DataType, Count> arguments() {
    const TokenCursor::Nested nested(in_);
    std::array<DataType, Count> types;
    in_.expect("<");
    for (std::size_t i = 0; i < Count; ++i) {
      if (i > 0) in_.expect(",");
      types[i] = type();
    }
    in_.expect(">");
    return types;
  }

  DataType row() {
    const TokenCursor::Nested nested(in_);
    std::vector<Field> fields;
    if (in_.accept("<>")) return DataType::row({});
    const std::string_view close = in_.accept("(") ? ")" : ">";
    if (close == ">") in_.expect("<");
    if (in_.accept(close)) return DataType::row({});
    do {
      Field& field = fields.emplace_back();
      field.name = in_.peek().is_name() && syntax_ != TypeSyntax::ddl ? identifier_value(in_.next())
                                                                      : in_.identifier("a field name");
      if (in_.at(":")) in_.fail_expected("a type", "a ROW field is written `name TYPE`, with no colon");
      field.type = type();
      if (in_.peek().kind == TokenKind::string) field.comment = in_.string_literal("a comment");
    } while (in_.accept(","));
    if (!in_.accept(close)) {
      in_.fail_expected(fmt::format("`,` or `{}`", close),
                        in_.at("COMMENT") ? "a field's comment follows its type without the word COMMENT" : "");
    }
    return DataType::row(std::move(fields));
  }

  DataType opaque(DataType (*make)(std::string, std::string)) {
    in_.expect("(");
    std::string first = in_.string_literal("a class name");
    in_.expect(",");
    std::string second = in_.string_literal("a serializer snapshot");
    in_.expect(")");
    return make(std::move(first), std::move(second));
  }

  TokenCursor& in_;
  TypeSyntax syntax_;
};

DataType parse_whole_type(std::string_view text, TypeSyntax syntax) {
  const Source source("<type>", std::string(text));
  TokenCursor cursor(source);
  DataType type = parse_type(cursor, syntax);
  if (!cursor.peek().text.empty()) cursor.fail_expected("the end of the type");
  return type;
}

}  // namespace

DataType parse_type(TokenCursor& cursor, TypeSyntax syntax) { return TypeParser(cursor, syntax).type(); }

}  // namespace detail

DataType parse_type(std::string_view text) { return detail::parse_whole_type(text, detail::TypeSyntax::any); }

DataType parse_stored_type(std::string_view text) {
  // Most stored columns have one of these types, which need no lexer.
  if (text == "VARCHAR(2147483647)") return DataType::string();
  for (const auto& [name, make] : detail::plain_types) {
    if (text == name.text) return make();
  }
  return detail::parse_whole_type(text, detail::TypeSyntax::stored);
}

}  // namespace hivelink
