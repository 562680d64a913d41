#pragma once

#include <span>
#include <string>

#include "hivelink/ddl.hpp"
#include "hivelink/source.hpp"

// Pieces that statements of both dialects are written from.
namespace hivelink::sql {

[[nodiscard]] std::string quoted(std::string_view text, Dialect dialect);
/// `value` as `options` want it shown, in quotes.
[[nodiscard]] std::string shown(std::string_view key, std::string_view value, Dialect dialect,
                                const DdlOptions& options);
/// ` COMMENT '...'`, or nothing.
[[nodiscard]] std::string comment_clause(std::string_view comment, Dialect dialect);
[[nodiscard]] std::string qualified(const ObjectPath& path, const DdlOptions& options);
/// (`a`, `b`)
[[nodiscard]] std::string name_list(std::span<const std::string> names);
/// In parentheses, one to a line.
[[nodiscard]] std::string block(std::span<const std::string> lines);
/// `connector` first, the others in key order.
[[nodiscard]] std::string property_list(const Properties& properties, Dialect dialect, const DdlOptions& options);
/// `[CONSTRAINT name] PRIMARY KEY (...)`
[[nodiscard]] std::string key_clause(const PrimaryKey& key);
/// `METADATA ...` or `AS ...`; nothing for a physical column.
[[nodiscard]] std::string column_extras(const Column& column);

[[nodiscard]] Properties without_bookkeeping(Properties options);
/// The serde parameters that a statement must give.
[[nodiscard]] Properties declared_serde_parameters(const Storage& storage);

}  // namespace hivelink::sql
