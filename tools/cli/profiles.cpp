#include "profiles.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <boost/property_tree/ini_parser.hpp>
#include <map>
#include <sstream>

#include "hivelink/detail/environment.hpp"
#include "hivelink/detail/text.hpp"
#include "hivelink/source.hpp"

namespace hivelink::cli {
namespace {

namespace fs = std::filesystem;
using boost::property_tree::ptree;

ptree parse(const Source& file) {
  // Text pasted from a web page has non-breaking spaces.
  std::istringstream text{boost::replace_all_copy(std::string(file.text()), "\u00A0", " ")};
  ptree tree;
  try {
    boost::property_tree::read_ini(text, tree);
  } catch (const boost::property_tree::ini_parser_error& error) {
    throw ConfigError(error.message(), "a profile is a [name] line, then `key = value` lines",
                      Location{.file = file.name(), .line = error.line()});
  }
  return tree;
}

// Without the quotes and the trailing comment that people add.
std::string plain_value(std::string_view value) {
  if (value.starts_with('"') || value.starts_with('\'')) {
    if (const std::size_t close = value.find(value[0], 1); close != std::string_view::npos) {
      return std::string(value.substr(1, close - 1));
    }
  }
  const std::size_t comment = std::min({value.find(" #"), value.find(" ;"), value.find("\t#"), value.find("\t;")});
  return std::string(detail::trim(value.substr(0, comment)));
}

std::string located(const std::string& path, const fs::path& folder) {
  const auto home = detail::environment_variable("HOME");
  return (home && path.starts_with("~/") ? fs::path(*home) / path.substr(2) : folder / path).string();
}

const ptree& section_named(const std::string& name, const ptree& tree, const Location& file) {
  std::vector<std::string> names;
  const ptree* any_case = nullptr;
  for (const auto& [key, section] : tree) {
    if (key == name) return section;
    if (detail::iequals(key, name)) any_case = &section;
    names.push_back(key);
  }
  if (any_case != nullptr) return *any_case;
  throw ConfigError(fmt::format("there is no profile [{}] with any keys", name),
                    names.empty() ? "" : fmt::format("the profiles are: {}", fmt::join(names, ", ")), file);
}

}  // namespace

fs::path user_folder(const char* variable, const char* home_default) {
  if (const auto base = detail::environment_variable(variable)) return fs::path(*base) / "hivelink";
  return fs::path(detail::environment_variable("HOME").value_or(".")) / home_default / "hivelink";
}

Profile read_profile(const std::string& name) {
  const fs::path folder = user_folder("XDG_CONFIG_HOME", ".config");
  const Location file{.file = (folder / "profiles.ini").string()};
  const ptree tree = parse(Source::read(file.file));

  Profile profile;
  const std::map<std::string, std::optional<std::string>*> fields = {{"metastore", &profile.metastore},
                                                                     {"hive-conf-dir", &profile.hive_conf_dir},
                                                                     {"user", &profile.user},
                                                                     {"catalog-name", &profile.catalog_name},
                                                                     {"hadoop-conf-dir", &profile.hadoop_conf_dir}};
  for (const auto& [key, value] : section_named(name, tree, file)) {
    const auto field = fields.find(detail::to_lower(key));
    if (field == fields.end()) {
      throw ConfigError(fmt::format("profile [{}] has the unknown key `{}`", name, key),
                        "the keys are metastore, hive-conf-dir, hadoop-conf-dir, user and catalog-name", file);
    }
    if (field->second->has_value()) throw ConfigError(fmt::format("profile [{}] has `{}` twice", name, key), {}, file);
    if (std::string text = plain_value(value.data()); !text.empty()) *field->second = std::move(text);
  }
  if (!profile.metastore && !profile.hive_conf_dir) {
    throw ConfigError(fmt::format("profile [{}] names no metastore", name), "give it `metastore` or `hive-conf-dir`",
                      file);
  }
  for (auto* directory : {&profile.hive_conf_dir, &profile.hadoop_conf_dir}) {
    if (*directory) *directory = located(**directory, folder);
  }
  if (profile.metastore && profile.metastore->starts_with(embedded_scheme)) {
    profile.metastore =
        std::string(embedded_scheme) + located(profile.metastore->substr(embedded_scheme.size()), folder);
  }
  return profile;
}

}  // namespace hivelink::cli
