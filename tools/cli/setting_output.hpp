#pragma once

#include <boost/json/object.hpp>
#include <string>

#include "hivelink/hive_conf.hpp"

namespace hivelink::cli {

/// `file:line`, or just `file` if the line is 0.
inline std::string place(const std::string& file, std::size_t line) {
  return line == 0 ? file : file + ':' + std::to_string(line);
}

inline boost::json::object to_json(const Setting& setting) {
  return {{"key", setting.key}, {"value", setting.value}, {"source", setting.source}, {"line", setting.line}};
}

}  // namespace hivelink::cli
