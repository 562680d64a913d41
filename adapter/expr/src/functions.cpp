#include "functions.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "hivelink/detail/keyword_index.hpp"
#include "hivelink/detail/text.hpp"
#include "result_types.hpp"

namespace hivelink::detail::expr {
namespace {

using namespace rule;
using enum Nulls;
using rule::clock;
using rule::remainder;

constexpr TypeRule first = argument<0>;
constexpr TypeRule boolean = plain<DataType::boolean>;
constexpr TypeRule integer = plain<DataType::integer>;
constexpr TypeRule bigint = plain<DataType::bigint>;
constexpr TypeRule float64 = plain<DataType::float64>;
constexpr TypeRule string = plain<DataType::string>;
constexpr TypeRule date = plain<DataType::date>;
constexpr TypeRule timestamp = sized<DataType::timestamp, 3>;
constexpr TypeRule instant = sized<DataType::timestamp_ltz, 3>;

// Signatures: c text, y binary, s either, i integer, x exact number, n number, b boolean, D date, T time, t timestamp,
// d any of those three, v interval, a array, u multiset, m map, r row, ? any type, * any type or NULL.
// After a letter, + repeats it and ! asks for a literal.
constexpr auto table = std::to_array<Function>({
    {"%", "xx", remainder, if_any_argument, special_syntax},
    {"*", "nn|vn|nv", product, if_any_argument, special_syntax},
    {"+", "nn|dv|vd|vv", sum, if_any_argument, special_syntax},
    {"-", "nn|dv|vv", sum, if_any_argument, special_syntax},
    {"/", "nn|vn", quotient, if_any_argument, special_syntax},
    {"<", "**", comparison, if_any_argument, special_syntax},
    {"<=", "**", comparison, if_any_argument, special_syntax},
    {"<>", "**", comparison, if_any_argument, special_syntax},
    {"=", "**", comparison, if_any_argument, special_syntax},
    {">", "**", comparison, if_any_argument, special_syntax},
    {">=", "**", comparison, if_any_argument, special_syntax},
    {"ABS", "n|v", first, if_any_argument, standard},
    {"ACOS", "n", float64, if_any_argument, standard},
    {"AND", "bb", boolean, if_any_argument, special_syntax},
    {"APPROX_COUNT_DISTINCT", "?+", bigint, never, standard | aggregate},
    {"ARRAY", "*+", array, never, special_syntax | transparent},
    {"ARRAY_AGG", "?", collected_array, if_any_argument, standard | aggregate},
    {"ARRAY_APPEND", "a*", array_with_element, if_any_argument, keeps_spelling},
    {"ARRAY_CONCAT", "a+", merged, if_any_argument, keeps_spelling},
    {"ARRAY_CONTAINS", "a*", array_contains, as_first_argument, keeps_spelling},
    {"ARRAY_DISTINCT", "a", first, if_any_argument, keeps_spelling},
    {"ARRAY_EXCEPT", "aa", merged, if_any_argument, keeps_spelling},
    {"ARRAY_INTERSECT", "aa", merged, if_any_argument, keeps_spelling},
    {"ARRAY_JOIN", "ac|acc", array_join, if_any_argument, keeps_spelling},
    {"ARRAY_MAX", "a", array_extreme, always, keeps_spelling},
    {"ARRAY_MIN", "a", array_extreme, always, keeps_spelling},
    {"ARRAY_POSITION", "a*", array_position, if_any_argument, keeps_spelling},
    {"ARRAY_PREPEND", "a*", array_with_element, if_any_argument, keeps_spelling},
    {"ARRAY_REMOVE", "a*", array_without_element, as_first_argument, keeps_spelling},
    {"ARRAY_REVERSE", "a", first, if_any_argument, keeps_spelling},
    {"ARRAY_SLICE", "a*|a**", array_slice, if_any_argument, keeps_spelling},
    {"ARRAY_SORT", "a|ab|abb", array_sort, if_any_argument, keeps_spelling},
    {"ARRAY_UNION", "aa", merged, if_any_argument, keeps_spelling},
    {"ASCII", "c", integer, if_any_argument, standard},
    {"ASIN", "n", float64, if_any_argument, standard},
    {"ATAN", "n", float64, if_any_argument, standard},
    {"ATAN2", "nn", float64, if_any_argument, standard},
    {"AVG", "n", mean, as_ruled, standard | aggregate},
    {"BETWEEN", "***", comparison, if_any_argument, special_syntax},
    {"BIN", "i", string, if_any_argument},
    {"CARDINALITY", "a|u|m", integer, if_any_argument, standard},
    {"CASE", "*+", case_when, as_ruled, special_syntax},
    {"CAST", "*", cast, as_ruled, special_syntax | standard},
    {"CEIL", "n|d", whole, if_any_argument, standard},
    {"CHARACTER_LENGTH", "c", integer, if_any_argument, standard},
    {"CHAR_LENGTH", "c", integer, if_any_argument, standard},
    {"CHR", "i", string, always},
    {"COALESCE", "*+", coalesce, as_ruled, standard},
    {"COLLECT", "?", collected_multiset, never, standard | aggregate},
    {"CONCAT", "c+", string, if_any_argument},
    {"CONCAT_WS", "c+", string, if_any_argument},
    {"CONVERT_TZ", "ccc", string, always},
    {"COS", "n", float64, if_any_argument, standard},
    {"COSH", "n", float64, if_any_argument},
    {"COT", "n", float64, if_any_argument, standard},
    {"COUNT", "|?+", bigint, never, standard | aggregate},
    {"CURRENT_DATABASE", "", string, never},
    {"CURRENT_DATE", "", date, never, niladic | standard},
    {"CURRENT_ROW_TIMESTAMP", "|i!", clock<DataType::timestamp_ltz, 3>, never},
    {"CURRENT_TIME", "|i!", clock<DataType::time, 0, 3>, never, niladic | standard},
    {"CURRENT_TIMESTAMP", "|i!", clock<DataType::timestamp_ltz, 3>, never, niladic | standard},
    {"DATETIME -", "dd", difference, if_any_argument, special_syntax},
    {"DATE_FORMAT", "tc|cc", string, always},
    {"DAYOFMONTH", "d|v", extracted, if_any_argument, standard, "DAY"},
    {"DAYOFWEEK", "d|v", extracted, if_any_argument, standard, "DOW"},
    {"DAYOFYEAR", "d|v", extracted, if_any_argument, standard, "DOY"},
    {"DECODE", "yc", string, always},
    {"DEGREES", "n", float64, if_any_argument, standard},
    {"E", "", float64, never},
    {"ELEMENT", "a|u", element, as_ruled, standard},
    {"ENCODE", "cc", sized<DataType::binary, 1>, always},
    {"EXP", "n", float64, if_any_argument, standard},
    {"EXTRACT", "d|v", extracted, if_any_argument, special_syntax | standard},
    {"FILTER", "*b", filtered, as_ruled, special_syntax},
    {"FIRST_VALUE", "?", one_of_group, as_ruled, standard | aggregate},
    {"FLOOR", "n|d", whole, if_any_argument, standard},
    {"FROM_BASE64", "s", string, if_any_argument},
    {"FROM_UNIXTIME", "i|ic", string, always},
    {"GREATEST", "*+", extreme, if_any_argument, keeps_spelling},
    {"HASH_CODE", "c|n|b|t|D|T", integer, if_any_argument},
    {"HEX", "i|c", string, if_any_argument},
    {"HOUR", "d|v", extracted, if_any_argument, standard, "HOUR"},
    {"IF", "bnn|bcc|bbb|byy|bDD|bTT|btt", if_else, if_any_argument},
    {"IFNULL", "**", if_null, as_ruled, keeps_spelling},
    {"IGNORE NULLS", "*", filtered, as_ruled, special_syntax},
    {"IN", "*+", membership, if_any_argument, special_syntax},
    {"INITCAP", "c", first, if_any_argument, standard},
    {"INSTR", "cc|cci|ccii", integer, if_any_argument},
    {"INTERVAL", "n", written, if_any_argument, special_syntax},
    {"IS DISTINCT FROM", "**", comparison, never, special_syntax},
    {"IS JSON", "c", boolean, never, special_syntax},
    {"IS NULL", "*", boolean, never, special_syntax},
    {"IS TRUE", "b", boolean, never, special_syntax},
    {"IS_ALPHA", "c|n", boolean, never},
    {"IS_DECIMAL", "c|n", boolean, never},
    {"IS_DIGIT", "c|n", boolean, never},
    {"JSON_ARRAY", "*+", string, never, special_syntax | standard | transparent},
    {"JSON_ARRAYAGG", "*", sized<DataType::varchar, 2000>, never, special_syntax | standard | aggregate},
    {"JSON_EXISTS", "*c", boolean, always, special_syntax | standard},
    {"JSON_OBJECT", "|*+", json_object, never, special_syntax | standard | transparent},
    {"JSON_OBJECTAGG", "c*", sized<DataType::varchar, 2000>, never, special_syntax | standard | aggregate},
    {"JSON_QUERY", "*?", json_returning, always, special_syntax | standard},
    {"JSON_STRING", "s|n|b|t|a|u|m|r", string, if_any_argument, keeps_spelling},
    {"JSON_VALUE", "*c|*c*+", json_returning, always, special_syntax | standard | transparent},
    {"LAST_VALUE", "?", one_of_group, as_ruled, standard | aggregate},
    {"LEAST", "*+", extreme, if_any_argument, keeps_spelling},
    {"LEFT", "ci", varying, always},
    {"LIKE", "cc|ccc|yy|yyy", boolean, if_any_argument, special_syntax},
    {"LISTAGG", "c|cc!", first, if_any_argument, standard | aggregate},
    {"LN", "n", float64, if_any_argument, standard},
    {"LOCALTIME", "|i!", clock<DataType::time, 0, 3>, never, niladic | standard},
    {"LOCALTIMESTAMP", "|i!", clock<DataType::timestamp, 3>, never, niladic | standard},
    {"LOCATE", "cc|cci", integer, if_any_argument},
    {"LOG", "n|nn", float64, if_any_argument},
    {"LOG10", "n", float64, if_any_argument, standard},
    {"LOG2", "n", float64, if_any_argument},
    {"LOWER", "c", first, if_any_argument, standard},
    {"LPAD", "cic", string, if_any_argument},
    {"LTRIM", "c|cc", varying, if_any_argument},
    {"MAP", "*+", map, never, special_syntax | transparent},
    {"MAP_ENTRIES", "m", map_entries, if_any_argument, keeps_spelling},
    {"MAP_FROM_ARRAYS", "aa", map_from_arrays, if_any_argument, keeps_spelling},
    {"MAP_KEYS", "m", map_keys, if_any_argument, keeps_spelling},
    {"MAP_UNION", "m+", merged, if_any_argument, keeps_spelling},
    {"MAP_VALUES", "m", map_values, if_any_argument, keeps_spelling},
    {"MAX", "?", one_of_group, as_ruled, standard | aggregate},
    {"MD5", "s", sized<DataType::character, 32>, if_any_argument},
    {"MIN", "?", one_of_group, as_ruled, standard | aggregate},
    {"MINUTE", "d|v", extracted, if_any_argument, standard, "MINUTE"},
    {"MOD", "xx", modulo, if_any_argument, standard},
    {"MONTH", "d|v", extracted, if_any_argument, standard, "MONTH"},
    {"NOT", "b", boolean, if_any_argument, special_syntax},
    {"NOW", "|i!", clock<DataType::timestamp_ltz, 3>, never},
    {"NULLIF", "?*", null_if, always, standard},
    {"OR", "bb", boolean, if_any_argument, special_syntax},
    {"OVERLAPS", "rr", overlap, if_any_argument, special_syntax},
    {"OVERLAY", "cci|ccii|yyi|yyii", overlaid, if_any_argument, special_syntax | standard | transparent},
    {"PARSE_URL", "cc|ccc", string, always},
    {"PI", "", float64, never, niladic | standard},
    {"POSITION", "cc|cci|yy|yyi", integer, if_any_argument, special_syntax | standard | transparent},
    {"POWER", "nn", float64, if_any_argument, standard},
    {"PRINT", "c*", argument<1>, if_any_argument},
    {"PROCTIME", "", instant, never},
    {"QUARTER", "d|v", extracted, if_any_argument, standard, "QUARTER"},
    {"RADIANS", "n", float64, if_any_argument, standard},
    {"RAND", "|n", float64, if_any_argument, standard},
    {"RAND_INTEGER", "n|nn", integer, if_any_argument, standard},
    {"REGEXP", "cc", boolean, if_any_argument},
    {"REGEXP_EXTRACT", "cc|cci", string, always},
    {"REGEXP_REPLACE", "ccc", string, if_any_argument},
    {"REPEAT", "ci", string, if_any_argument},
    {"REPLACE", "ccc", string, if_any_argument, standard},
    {"REVERSE", "c", string, always},
    {"RIGHT", "ci", varying, always},
    {"ROUND", "n|ni", rounded, if_any_argument, standard},
    {"ROW", "*+", row, never, special_syntax | standard},
    {"RPAD", "cic", string, if_any_argument},
    {"RTRIM", "c|cc", varying, if_any_argument},
    {"SECOND", "d|v", extracted, if_any_argument, standard, "SECOND"},
    {"SHA1", "s", sized<DataType::character, 40>, if_any_argument},
    {"SHA2", "sn", sized<DataType::varchar, 128>, if_any_argument},
    {"SHA224", "s", sized<DataType::character, 56>, if_any_argument},
    {"SHA256", "s", sized<DataType::character, 64>, if_any_argument},
    {"SHA384", "s", sized<DataType::character, 96>, if_any_argument},
    {"SHA512", "s", sized<DataType::character, 128>, if_any_argument},
    {"SIGN", "n", first, if_any_argument, standard},
    {"SIMILAR TO", "cc|ccc|yy|yyy", boolean, if_any_argument, special_syntax},
    {"SIN", "n", float64, if_any_argument, standard},
    {"SINGLE_VALUE", "?", one_of_group, as_ruled, standard | aggregate},
    {"SINH", "n", float64, if_any_argument},
    {"SOURCE_WATERMARK", "", source_watermark, as_ruled, keeps_spelling},
    {"SPLIT", "cc", text_array, if_any_argument, keeps_spelling},
    {"SPLIT_INDEX", "cci|cii", string, always},
    {"SQRT", "n", float64, if_any_argument, standard},
    {"STDDEV", "n", mean, as_ruled, standard | aggregate},
    {"STDDEV_POP", "n", mean, as_ruled, standard | aggregate},
    {"STDDEV_SAMP", "n", mean, as_ruled, standard | aggregate},
    {"STR_TO_MAP", "c|ccc", text_map, always},
    {"SUBSTR", "ci|cii", varying, always},
    {"SUBSTRING", "ci|cii", varying, always, standard | transparent},
    {"SUM", "n", total, as_ruled, standard | aggregate},
    {"TAN", "n", float64, if_any_argument, standard},
    {"TANH", "n", float64, if_any_argument},
    {"TIMESTAMPADD", "id", shifted, if_any_argument, special_syntax | standard},
    {"TIMESTAMPDIFF", "dd", units_between, if_any_argument, special_syntax | standard},
    {"TO_BASE64", "s", string, if_any_argument},
    {"TO_DATE", "c|cc", date, always},
    {"TO_TIMESTAMP", "c|cc", timestamp, always},
    {"TO_TIMESTAMP_LTZ", "ni", instant, always},
    {"TRIM", "cc", trimmed, if_any_argument, special_syntax | standard | transparent},
    {"TRUNCATE", "n|ni", rounded, if_any_argument, standard},
    {"TRY_CAST", "*", cast, as_ruled, special_syntax | standard},
    {"TYPEOF", "*|*b!", string, always, keeps_spelling},
    {"UNARY +", "n|v", first, if_any_argument, special_syntax},
    {"UNARY -", "n|v", first, if_any_argument, special_syntax},
    {"UNIX_TIMESTAMP", "|c|cc", bigint, if_any_argument},
    {"UPPER", "c", first, if_any_argument, standard},
    {"UUID", "", sized<DataType::character, 36>, never},
    {"VARIANCE", "n", mean, as_ruled, standard | aggregate},
    {"VAR_POP", "n", mean, as_ruled, standard | aggregate},
    {"VAR_SAMP", "n", mean, as_ruled, standard | aggregate},
    {"WEEK", "d|v", extracted, if_any_argument, standard, "WEEK"},
    {"YEAR", "d|v", extracted, if_any_argument, standard, "YEAR"},
    {"[]", "ai|m?|r?", item, as_ruled, special_syntax},
    {"||", "cc|yy|aa", concatenation, if_any_argument, special_syntax},
});
static_assert(std::ranges::is_sorted(table, {}, &Function::name));
constexpr KeywordIndex table_index(table, &Function::name);

// What people bring from other engines, and what Flink has in its place.
constexpr auto foreign_functions = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"ARRAY", "ARRAY[a, b]"},
    {"DATE", "CAST(value AS DATE)"},
    {"DATEDIFF", "TIMESTAMPDIFF(DAY, start, end)"},
    {"DATE_ADD", "TIMESTAMPADD(DAY, count, date)"},
    {"DATE_TRUNC", "FLOOR(time TO DAY)"},
    {"DAY", "DAYOFMONTH(date)"},
    {"GET_JSON_OBJECT", "JSON_VALUE(text, path)"},
    {"LENGTH", "CHAR_LENGTH(text)"},
    {"MAP", "MAP[key, value]"},
    {"NVL", "COALESCE(value, other)"},
    {"POW", "POWER(base, exponent)"},
    {"SIZE", "CARDINALITY(collection)"},
    {"TO_CHAR", "DATE_FORMAT(time, pattern)"},
});

}  // namespace

std::span<const Function> functions() { return table; }

const Function* find_function(std::string_view name, TextKey key) {
  return table_index.find(key, [&](const Function& function) { return iequals(function.name, name); });
}

std::string function_hint(std::string_view name) {
  for (const auto& [foreign, flink] : foreign_functions) {
    if (iequals(name, foreign)) return "write " + std::string(flink);
  }
  std::vector<std::string> names;
  for (const Function& function : table) {
    if (!function.has(special_syntax) || function.has(standard)) names.emplace_back(function.name);
  }
  return suggest(to_upper(name), names);
}

}  // namespace hivelink::detail::expr
