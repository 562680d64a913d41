#pragma once

#include <string>

#include "hivelink/detail/text.hpp"
#include "hivelink/error.hpp"
#include "hivelink/table.hpp"

// Every catalog and metastore words these alike.
namespace hivelink::detail {

inline DatabaseNotFound no_database(std::string_view name) {
  return DatabaseNotFound("database " + quote_identifier(name) + " does not exist");
}
inline DatabaseAlreadyExists database_taken(std::string_view name) {
  return DatabaseAlreadyExists("database " + quote_identifier(name) + " already exists");
}
inline DatabaseNotEmpty database_not_empty(std::string_view name) {
  return DatabaseNotEmpty("database " + quote_identifier(name) + " is not empty",
                          "drop its tables and functions first, or add CASCADE");
}
inline TableNotFound no_table(const ObjectPath& path) {
  return TableNotFound("table " + to_string(path) + " does not exist");
}
inline TableAlreadyExists table_taken(const ObjectPath& path) {
  return TableAlreadyExists("table " + to_string(path) + " already exists");
}
inline TableNotPartitioned not_partitioned(const ObjectPath& path) {
  return TableNotPartitioned("table " + to_string(path) + " is not partitioned");
}
inline PartitionNotFound no_partition(const ObjectPath& table, const std::string& name) {
  return PartitionNotFound("table " + to_string(table) + " has no partition " + name);
}
inline PartitionAlreadyExists partition_taken(const ObjectPath& table, const std::string& name) {
  return PartitionAlreadyExists("table " + to_string(table) + " already has the partition " + name);
}
inline FunctionNotFound no_function(const ObjectPath& path) {
  return FunctionNotFound("function " + to_string(path) + " does not exist");
}
inline FunctionAlreadyExists function_taken(const ObjectPath& path) {
  return FunctionAlreadyExists("function " + to_string(path) + " already exists");
}

}  // namespace hivelink::detail
