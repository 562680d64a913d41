#pragma once

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <list>
#include <string>

#include "hivelink/hive_conf.hpp"
#include "support/scratch.hpp"

namespace hivelink::test {

inline std::string property(std::string_view name, std::string_view value, std::string_view rest = {}) {
  return fmt::format("<property><name>{}</name><value>{}</value>{}</property>\n", name, value, rest);
}

inline std::string site(std::string_view body) {
  return fmt::format("<configuration xmlns:xi='http://www.w3.org/2001/XInclude'>\n{}</configuration>\n", body);
}

/// A settings folder, and an environment free of Hadoop's variables.
class SiteFixture : public ::testing::Test {
 protected:
  SiteFixture() {
    for (const char* name : {"HADOOP_CONF_DIR", "HADOOP_HOME", "HADOOP_USER_NAME", "HADOOP_PROXY_USER", "HMS_JWT",
                             "HADOOP_TOKEN_FILE_LOCATION", "HADOOP_CREDSTORE_PASSWORD"}) {
      set_variable(name, std::nullopt);
    }
  }

  /// Until the test ends. The newest comes first, so that they are undone in reverse.
  void set_variable(const char* name, const std::optional<std::string>& value) {
    variables_.emplace_front(name, value);
  }

  HiveConf load_file(std::string_view xml) {
    folder.write("hive-site.xml", xml);
    return HiveConf::load(folder.path());
  }

  HiveConf load(std::string_view body) { return load_file(site(body)); }

  TempDir folder;

 private:
  std::list<ScopedVariable> variables_;
};

}  // namespace hivelink::test
