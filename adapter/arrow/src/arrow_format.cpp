#include "arrow_format.hpp"

#include <fmt/format.h>

#include "hivelink/detail/text.hpp"

namespace hivelink::arrow_format {
namespace {

/// Seconds, then each with three more digits.
constexpr std::string_view time_units = "smun";

char unit_for(int precision) { return time_units.at((precision + 2) / 3); }

/// `sizes` is precision,scale and maybe a bit width. Unlike Flink's, the scale may be negative or pass the precision.
std::optional<DataType> to_decimal(std::string_view sizes) {
  const auto parts = detail::split(sizes, ',');
  if (parts.size() != 2 && parts.size() != 3) return std::nullopt;
  const auto precision = detail::parse_number<std::int16_t>(parts[0]);
  const auto scale = detail::parse_number<std::int16_t>(parts[1]);
  if (!precision || !scale || *precision < 1) return std::nullopt;
  const int fraction = std::max<int>(*scale, 0);
  const int digits = std::max(*precision - *scale, 0) + fraction;
  return digits <= 38 ? std::optional(DataType::decimal(digits, fraction)) : std::nullopt;
}

std::optional<DataType> to_temporal(std::string_view format) {
  if (format == "tdD" || format == "tdm") return DataType::date();
  const std::size_t unit = format.size() < 3 ? std::string_view::npos : time_units.find(format[2]);
  if (unit == std::string_view::npos) return std::nullopt;
  const int precision = static_cast<int>(unit) * 3;
  if (format[1] == 't' && format.size() == 3) return DataType::time(precision);
  if (format[1] != 's' || !format.substr(3).starts_with(':')) return std::nullopt;
  // With a zone, whichever it is, the values are instants.
  return format.size() == 4 ? DataType::timestamp(precision) : DataType::timestamp_ltz(precision);
}

}  // namespace

std::optional<std::string> of_scalar(const DataType& type) {
  switch (type.kind()) {
    case TypeKind::boolean: return "b";
    case TypeKind::tinyint: return "c";
    case TypeKind::smallint: return "s";
    case TypeKind::integer: return "i";
    case TypeKind::bigint: return "l";
    case TypeKind::float32: return "f";
    case TypeKind::float64: return "g";
    case TypeKind::decimal: return fmt::format("d:{},{}", type.precision(), type.scale());
    case TypeKind::character:
    case TypeKind::varchar: return "u";
    case TypeKind::binary: return fmt::format("w:{}", type.length());
    case TypeKind::varbinary: return "z";
    case TypeKind::date: return "tdD";
    case TypeKind::time: return fmt::format("tt{}", unit_for(type.precision()));
    case TypeKind::timestamp: return fmt::format("ts{}:", unit_for(type.precision()));
    case TypeKind::timestamp_ltz: return fmt::format("ts{}:UTC", unit_for(type.precision()));
    default: return std::nullopt;
  }
}

std::optional<DataType> to_scalar(std::string_view format) {
  if (format == "b") return DataType::boolean();
  if (format == "c") return DataType::tinyint();
  if (format == "s" || format == "C") return DataType::smallint();
  if (format == "i" || format == "S") return DataType::integer();
  if (format == "l" || format == "I") return DataType::bigint();
  if (format == "L") return DataType::decimal(20, 0);
  if (format == "f" || format == "e") return DataType::float32();
  if (format == "g") return DataType::float64();
  if (format == "u" || format == "U" || format == "vu") return DataType::string();
  if (format == "z" || format == "Z" || format == "vz") return DataType::bytes();
  if (format.starts_with("d:")) return to_decimal(format.substr(2));
  if (format.starts_with('t')) return to_temporal(format);
  if (format.starts_with("w:")) {
    const int length = detail::parse_number<int>(format.substr(2)).value_or(0);
    if (length > 0) return DataType::binary(length);
  }
  return std::nullopt;
}

}  // namespace hivelink::arrow_format
