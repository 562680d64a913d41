#include <fmt/format.h>

#include <cstring>
#include <span>
#include <utility>

#include "arrow_format.hpp"
#include "hivelink/arrow.hpp"
#include "hivelink/detail/text.hpp"
#include "hivelink/error.hpp"
#include "hivelink/limits.hpp"

namespace hivelink {
namespace {

/// A schema node with its place, for messages.
struct Node {
  const ArrowSchema& schema;
  std::string path;
  std::size_t depth = 0;
};

[[noreturn]] void malformed(const Node& node, std::string_view problem) {
  throw InvalidArgument(node.path.empty() ? fmt::format("the Arrow schema {}", problem)
                                          : fmt::format("the Arrow field `{}` {}", node.path, problem));
}

std::string_view format_of(const Node& node) {
  if (node.schema.release == nullptr) malformed(node, "has been released");
  if (node.schema.format == nullptr) malformed(node, "has no format");
  return node.schema.format;
}

std::span<ArrowSchema* const> children_of(const Node& node) {
  const ArrowSchema& schema = node.schema;
  if (std::cmp_greater(schema.n_children, limits::columns)) {
    throw LimitExceeded(
        fmt::format("an Arrow struct has {} fields; the limit is {}", schema.n_children, limits::columns));
  }
  if (schema.n_children < 0 || (schema.n_children > 0 && schema.children == nullptr))
    malformed(node, "lacks its children");
  const std::span children(schema.children, static_cast<std::size_t>(schema.n_children));
  for (const ArrowSchema* child : children) {
    if (child == nullptr || child->release == nullptr) malformed(node, "lacks a child");
  }
  return children;
}

Node child_of(const Node& node, std::size_t index, std::size_t expected, std::string_view suffix) {
  const auto children = children_of(node);
  if (children.size() != expected) malformed(node, fmt::format("has {} children, not {}", children.size(), expected));
  return {*children[index], node.path + std::string(suffix), node.depth + 1};
}

/// Metadata is a count, then each key and each value after its length; all three are native 32-bit integers.
std::string metadata_value(const Node& node, std::string_view key) {
  const char* at = node.schema.metadata;
  if (at == nullptr) return {};
  const auto number = [&] {
    std::int32_t value = 0;
    std::memcpy(&value, at, sizeof value);
    if (value < 0) malformed(node, "has a negative length in its metadata");
    at += sizeof value;
    return static_cast<std::size_t>(value);
  };
  const auto text = [&] {
    const std::size_t length = number();
    return std::string_view(std::exchange(at, at + length), length);
  };
  for (std::size_t pairs = number(); pairs > 0; --pairs) {
    const std::string_view found = text();
    const std::string_view value = text();
    if (found != key) continue;
    if (detail::find_invalid_utf8(value) != std::string_view::npos) malformed(node, "has metadata that is not UTF-8");
    return std::string(value);
  }
  return {};
}

DataType type_of(const Node& node);

std::vector<Field> fields_of(const Node& node) {
  std::vector<Field> fields;
  for (const ArrowSchema* child : children_of(node)) {
    std::string name = child->name == nullptr ? "" : child->name;
    if (name.empty()) malformed(node, "has a field without a name");
    if (detail::find_invalid_utf8(name) != std::string::npos) malformed(node, "has a field whose name is not UTF-8");
    const Node field{*child, node.path.empty() ? name : node.path + "." + name, node.depth + 1};
    fields.push_back({std::move(name), type_of(field), metadata_value(field, arrow_format::comment_key)});
  }
  return fields;
}

DataType map_of(const Node& node) {
  Node entries = child_of(node, 0, 1, "");
  entries.depth = node.depth;
  // Arrow forbids NULL keys in every map, so the flag says nothing about this one.
  DataType key = type_of(child_of(entries, 0, 2, "{key}")).with_nullable(true);
  DataType value = type_of(child_of(entries, 1, 2, "{value}"));
  if (value.kind() == TypeKind::integer &&
      metadata_value(node, arrow_format::type_key) == arrow_format::multiset_mark) {
    return DataType::multiset(std::move(key));
  }
  return DataType::map(std::move(key), std::move(value));
}

DataType scalar_of(const Node& node, std::string_view format) {
  // Metadata outlives a cast of its field, so it counts only while it still describes the format.
  if (const std::string exact = metadata_value(node, arrow_format::type_key);
      !exact.empty() && exact != arrow_format::multiset_mark) {
    DataType type = parse_type(exact);
    if (arrow_format::of_scalar(type) == format) return type;
  }
  if (auto type = arrow_format::to_scalar(format)) return std::move(*type);
  throw UnsupportedType(fmt::format("the Arrow field `{}` has the format `{}`, which no Flink column can hold",
                                    node.path, detail::printable(format)),
                        "cast nulls, durations, intervals, unions and decimals of over 38 digits to another type");
}

DataType values_of(const Node& node) {
  const std::string_view format = format_of(node);
  if (node.schema.dictionary != nullptr) return type_of({*node.schema.dictionary, node.path, node.depth + 1});
  if (format == "+r") return type_of(child_of(node, 1, 2, ""));
  if (format == "+s") return DataType::row(fields_of(node));
  if (format == "+m") return map_of(node);
  if (format == "+l" || format == "+L" || format == "+vl" || format == "+vL" || format.starts_with("+w:")) {
    return DataType::array(type_of(child_of(node, 0, 1, "[]")));
  }
  return scalar_of(node, format);
}

DataType type_of(const Node& node) {
  if (node.depth > limits::nesting + 1) {
    throw LimitExceeded(fmt::format("the Arrow schema is nested more than {} deep", limits::nesting));
  }
  return values_of(node).with_nullable((node.schema.flags & ARROW_FLAG_NULLABLE) != 0);
}

}  // namespace

Table table_from_arrow(const ArrowSchema& schema) {
  const Node root{schema};
  if (format_of(root) != "+s") malformed(root, "is not a struct of columns");
  Table table{.comment = metadata_value(root, arrow_format::comment_key)};
  for (Field& field : fields_of(root)) {
    table.columns.push_back({std::move(field.name), std::move(field.type), std::move(field.comment)});
  }
  validate(table);
  return table;
}

}  // namespace hivelink
