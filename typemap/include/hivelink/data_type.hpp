#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace hivelink {

enum class TypeKind : std::uint8_t {
  character,
  varchar,
  boolean,
  binary,
  varbinary,
  decimal,
  tinyint,
  smallint,
  integer,
  bigint,
  float32,
  float64,
  date,
  time,
  timestamp,
  timestamp_tz,
  timestamp_ltz,
  interval,
  array,
  multiset,
  map,
  row,
  raw,
  legacy,  ///< LEGACY('root', 'type information'), which old Flink versions stored.
  null,
};

enum class IntervalUnit : std::uint8_t { year, month, day, hour, minute, second };

struct Field;

/// A Flink SQL type. An immutable value that is cheap to copy; nullable unless made `not_null()`.
/// The factories throw InvalidArgument for a length or precision that Flink does not have.
class DataType {
 public:
  static constexpr int max_length = std::numeric_limits<int>::max();

  /// The NULL type.
  DataType() = default;

  static DataType character(int length);
  static DataType varchar(int length);
  static DataType string() { return {TypeKind::varchar, max_length}; }
  static DataType boolean() { return {TypeKind::boolean}; }
  static DataType binary(int length);
  static DataType varbinary(int length);
  static DataType bytes() { return {TypeKind::varbinary, max_length}; }
  static DataType decimal(int precision, int scale);
  static DataType tinyint() { return {TypeKind::tinyint}; }
  static DataType smallint() { return {TypeKind::smallint}; }
  static DataType integer() { return {TypeKind::integer}; }
  static DataType bigint() { return {TypeKind::bigint}; }
  static DataType float32() { return {TypeKind::float32}; }
  static DataType float64() { return {TypeKind::float64}; }
  static DataType date() { return {TypeKind::date}; }
  static DataType time(int precision = 0);
  static DataType timestamp(int precision = 6);
  static DataType timestamp_tz(int precision = 6);
  static DataType timestamp_ltz(int precision = 6);
  /// `precision` is that of a leading YEAR or DAY, `fraction` that of a trailing SECOND; otherwise they are ignored.
  static DataType interval(IntervalUnit from, IntervalUnit to, int precision = 2, int fraction = 6);
  static DataType array(DataType element);
  static DataType multiset(DataType element);
  static DataType map(DataType key, DataType value);
  static DataType row(std::vector<Field> fields);
  static DataType raw(std::string class_name, std::string serializer_snapshot);
  static DataType legacy(std::string root, std::string type_information);

  [[nodiscard]] TypeKind kind() const { return kind_; }
  [[nodiscard]] bool nullable() const { return nullable_; }
  [[nodiscard]] DataType with_nullable(bool nullable) const;
  [[nodiscard]] DataType not_null() const { return with_nullable(false); }

  /// Of a character or binary string. 0 only in the type of an empty literal, which cannot be stored.
  [[nodiscard]] int length() const { return size_; }
  /// Of a decimal, time or timestamp, or of an interval's leading unit.
  [[nodiscard]] int precision() const { return size_; }
  /// Of a decimal, or of an interval's seconds.
  [[nodiscard]] int scale() const { return scale_; }
  [[nodiscard]] IntervalUnit interval_from() const { return from_; }
  [[nodiscard]] IntervalUnit interval_to() const { return to_; }

  /// A row's fields. An array or multiset has one unnamed field and a map two; RAW and LEGACY keep their two
  /// strings as the names of two fields.
  [[nodiscard]] std::span<const Field> fields() const;
  /// These throw InvalidArgument for a type without such a part.
  [[nodiscard]] const DataType& element() const;
  [[nodiscard]] const DataType& key() const;
  [[nodiscard]] const DataType& value() const;

  friend bool operator==(const DataType& a, const DataType& b);

 private:
  DataType(TypeKind kind, int size = 0) : kind_(kind), size_(size) {}
  /// `fields` is a std::array, which needs no block of its own, or a std::vector.
  template <typename Fields>
  static DataType constructed(TypeKind kind, Fields&& fields);

  TypeKind kind_ = TypeKind::null;
  bool nullable_ = true;
  IntervalUnit from_ = IntervalUnit::year;
  IntervalUnit to_ = IntervalUnit::year;
  std::uint8_t scale_ = 0;
  std::uint8_t depth_ = 0;
  int size_ = 0;
  std::uint32_t field_count_ = 0;
  std::shared_ptr<const Field> fields_;
};

struct Field {
  std::string name;
  DataType type;
  std::string comment;

  friend bool operator==(const Field&, const Field&) = default;
};

inline std::span<const Field> DataType::fields() const { return {fields_.get(), fields_ ? field_count_ : 0}; }

enum class TypeStyle {
  stored,   ///< As Flink stores it: VARCHAR(2147483647), TIMESTAMP(3) WITH LOCAL TIME ZONE.
  summary,  ///< As people write it: STRING, BYTES, TIMESTAMP_LTZ(3).
};

[[nodiscard]] std::string to_string(const DataType& type, TypeStyle style = TypeStyle::summary);

/// Parses any Flink type as DDL spells it, and also those that DDL lacks: INTERVAL, NULL, TIMESTAMP WITH TIME ZONE.
/// @throws SyntaxError, InvalidArgument, LimitExceeded
[[nodiscard]] DataType parse_type(std::string_view text);

/// The same for text that Flink stored, where a bare VARCHAR has length 1 and field names may be reserved words.
[[nodiscard]] DataType parse_stored_type(std::string_view text);

}  // namespace hivelink
