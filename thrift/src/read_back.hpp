#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "caller.hpp"
#include "hivelink/metastore_rules.hpp"
#include "hivelink/records.hpp"

// Judges from what a metastore holds whether a write whose reply was lost has happened.
namespace hivelink::thrift {

/// Whether `stored` is what a server makes of `sent`: equal but for what servers add, remove or fill in.
[[nodiscard]] bool is_stored_form(const DatabaseRecord& sent, const DatabaseRecord& stored);
[[nodiscard]] bool is_stored_form(const TableRecord& sent, const TableRecord& stored);
[[nodiscard]] bool is_stored_form(const PartitionRecord& sent, const PartitionRecord& stored);
[[nodiscard]] bool is_stored_form(const FunctionRecord& sent, const FunctionRecord& stored);

/// Equal in every field that hivelink interprets.
[[nodiscard]] bool is_same(const DatabaseRecord& a, const DatabaseRecord& b);
[[nodiscard]] bool is_same(const TableRecord& a, const TableRecord& b);
[[nodiscard]] bool is_same(const PartitionRecord& a, const PartitionRecord& b);
[[nodiscard]] bool is_same(const FunctionRecord& a, const FunctionRecord& b);

/// `transient_lastDdlTime`, or "".
[[nodiscard]] std::string_view ddl_time(const auto& parameters) {
  const auto found = parameters.find(ddl_time_key);
  return found == parameters.end() ? std::string_view() : found->second;
}

/// Of a table or partition that we stamped: the server's own time would not tell it from an equal, older one.
/// Someone else's record counts as `not_applied`: the server will refuse a repeat.
[[nodiscard]] Finding judge_create(const TableRecord& sent, const TableRecord& stored);
[[nodiscard]] Finding judge_create(const PartitionRecord& sent, const PartitionRecord& stored);

/// Of a database or function that was seen to be missing just before.
template <typename Record>
[[nodiscard]] Finding judge_first_create(const Record& sent, const std::optional<Record>& stored) {
  return stored && is_stored_form(sent, *stored) ? Finding::applied : Finding::not_applied;
}

template <typename Record>
[[nodiscard]] Finding judge_alter(const Record& before, const Record& sent, const std::optional<Record>& stored) {
  if (!stored) return Finding::unclear;
  if (is_same(*stored, before)) return is_same(sent, before) ? Finding::applied : Finding::not_applied;
  return is_stored_form(sent, *stored) ? Finding::applied : Finding::unclear;
}

/// `at_old_name` is read first, so that a rename in between cannot hide the object from both reads.
template <typename Record>
[[nodiscard]] Finding judge_rename(const Record& before, Record sent, const std::optional<Record>& at_old_name,
                                   const std::optional<Record>& at_new_name) {
  if (at_old_name) return is_same(*at_old_name, before) ? Finding::not_applied : Finding::unclear;
  sent.storage.location.clear();  // The server may move the directory.
  return at_new_name && is_stored_form(sent, *at_new_name) ? Finding::applied : Finding::unclear;
}

/// A record that differs from `before` may have been made anew after our drop, and must not be dropped in turn.
template <typename Record>
[[nodiscard]] Finding judge_drop(const Record& before, const std::optional<Record>& stored) {
  if (!stored) return Finding::applied;
  return is_same(*stored, before) ? Finding::not_applied : Finding::unclear;
}

}  // namespace hivelink::thrift
