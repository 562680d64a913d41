#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "hivelink/plan.hpp"

// What an object should become, and how that differs from what it is. No I/O.
namespace hivelink::plan {

[[nodiscard]] ObjectType type_of(const Table& table);

/// "generic table", "Hive table", "Flink view" or "Hive view". No alter leads from one to another.
[[nodiscard]] std::string kind_of(const Table& table);

/// `wanted`, with all that is not drift taken from `live`: other spellings of the same thing, and whatever the
/// server or other tools added. It equals `live` if nothing is to change. Both tables are of one kind.
[[nodiscard]] Table reconcile(Table wanted, const Table& live);
[[nodiscard]] Database reconcile(const Database& wanted, Database live);

/// Gives `target` the stored text of each expression and query that it shares with `respelled`, which is `live` as
/// hivelink would have written it.
void keep_spelling(Table& target, const Table& live, const Table& respelled);

[[nodiscard]] std::vector<Difference> differences(const Table& before, const Table& after, Secrets secrets);
[[nodiscard]] std::vector<Difference> differences(const Database& before, const Database& after, Secrets secrets);
[[nodiscard]] std::vector<Difference> differences(const Function& before, const Function& after, Secrets secrets);

/// Changes with anything that a statement can declare, and not with statistics.
[[nodiscard]] std::size_t fingerprint(const Table& table);
[[nodiscard]] std::size_t fingerprint(const Database& database);
[[nodiscard]] std::size_t fingerprint(const Function& function);

}  // namespace hivelink::plan
