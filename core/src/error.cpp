#include "hivelink/error.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "hivelink/detail/text.hpp"

namespace hivelink {
namespace {

std::string one_line(std::string_view text) {
  std::string line = detail::printable(text);
  std::ranges::replace(line, '\t', ' ');
  return line;
}

std::string draw_excerpt(const Location& at) {
  const std::string_view excerpt = at.excerpt;
  const std::size_t offset = std::min(at.excerpt_offset, excerpt.size());
  const std::size_t indent = detail::display_width(one_line(excerpt.substr(0, offset)));
  const std::size_t width = detail::display_width(one_line(excerpt.substr(offset, at.excerpt_length)));
  const std::string number = fmt::format("{:5}", at.line);
  return fmt::format("{} | {}\n{:{}} | {:{}}^{}\n", number, one_line(excerpt), "", number.size(), "", indent,
                     std::string(std::max<std::size_t>(width, 1) - 1, '~'));
}

}  // namespace

std::string render(const Diagnostic& diagnostic, std::string_view severity) {
  std::string out;
  const auto& at = diagnostic.location;
  if (at) {
    out = detail::printable(at->file);
    if (at->line != 0) out += fmt::format(":{}", at->line);
    if (at->column != 0) out += fmt::format(":{}", at->column);
    out += ": ";
  }
  out += fmt::format("{}: {}\n", severity, detail::printable(diagnostic.message));
  if (at && !at->excerpt.empty()) out += draw_excerpt(*at);
  if (!diagnostic.hint.empty()) out += fmt::format("hint: {}\n", detail::printable(diagnostic.hint));
  return out;
}

std::string_view name_of(ErrorKind kind) {
  switch (kind) {
    case ErrorKind::syntax: return "SyntaxError";
    case ErrorKind::invalid_argument: return "InvalidArgument";
    case ErrorKind::limit_exceeded: return "LimitExceeded";
    case ErrorKind::unsupported: return "Unsupported";
    case ErrorKind::unsupported_type: return "UnsupportedType";
    case ErrorKind::config: return "ConfigError";
    case ErrorKind::io: return "IoError";
    case ErrorKind::catalog_not_found: return "CatalogNotFound";
    case ErrorKind::catalog_already_exists: return "CatalogAlreadyExists";
    case ErrorKind::database_not_found: return "DatabaseNotFound";
    case ErrorKind::database_already_exists: return "DatabaseAlreadyExists";
    case ErrorKind::database_not_empty: return "DatabaseNotEmpty";
    case ErrorKind::table_not_found: return "TableNotFound";
    case ErrorKind::table_already_exists: return "TableAlreadyExists";
    case ErrorKind::table_not_partitioned: return "TableNotPartitioned";
    case ErrorKind::unreadable_table: return "UnreadableTable";
    case ErrorKind::partition_not_found: return "PartitionNotFound";
    case ErrorKind::partition_already_exists: return "PartitionAlreadyExists";
    case ErrorKind::function_not_found: return "FunctionNotFound";
    case ErrorKind::function_already_exists: return "FunctionAlreadyExists";
    case ErrorKind::conflict: return "Conflict";
    case ErrorKind::metastore: return "MetastoreError";
    case ErrorKind::connection: return "ConnectionError";
    case ErrorKind::authentication: return "AuthenticationError";
    case ErrorKind::outcome_unknown: return "OutcomeUnknown";
    case ErrorKind::cancelled: return "Cancelled";
  }
  return "Error";
}

}  // namespace hivelink
