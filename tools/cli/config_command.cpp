#include <fmt/core.h>

#include <boost/json/array.hpp>
#include <boost/json/serialize.hpp>

#include "commands.hpp"
#include "hivelink/detail/text.hpp"
#include "hivelink/result.hpp"
#include "metastore_options.hpp"
#include "output.hpp"
#include "profiles.hpp"
#include "setting_output.hpp"

namespace hivelink::cli {
namespace {

struct ConfigArguments {
  MetastoreOptions metastore;
  std::string key;
  bool all = false;
  bool json = false;
};

std::vector<Setting> chosen_settings(const ConfigArguments& arguments) {
  const MetastoreChoice choice = arguments.metastore.choose();
  std::vector<Setting> settings;
  if (!choice.conf) {
    settings.push_back({"metastore", std::string(embedded_scheme) + choice.embedded_path.string(), choice.chosen_by});
  }
  if (choice.user) settings.push_back({"user", *choice.user, "--user or the profile"});
  if (choice.catalog_name) settings.push_back({"catalog-name", *choice.catalog_name, "--catalog-name or the profile"});
  if (choice.conf) {
    // Settings that could not be used are an error here too.
    std::ignore = arguments.metastore.client_settings(choice);
    std::ranges::move(arguments.all ? choice.conf->all() : choice.conf->effective(), std::back_inserter(settings));
  }
  if (arguments.key.empty()) return settings;
  if (auto found = choice.conf ? choice.conf->find(arguments.key) : std::nullopt) return {std::move(*found)};
  std::erase_if(settings, [&](const Setting& setting) { return setting.key != arguments.key; });
  if (settings.empty()) throw ConfigError(fmt::format("{} is not set", arguments.key));
  return settings;
}

Exit run(const ConfigArguments& arguments) {
  std::vector<Setting> settings = chosen_settings(arguments);
  if (arguments.metastore.secrets() == Secrets::mask) {
    for (Setting& setting : settings) setting.value = masked_value(setting);
  }
  if (!arguments.key.empty()) {
    print((arguments.json ? serialize(to_json(settings[0])) : detail::printable(settings[0].value)) + '\n');
  } else if (arguments.json) {
    boost::json::array list;
    for (const Setting& setting : settings) list.push_back(to_json(setting));
    print(serialize(list) + '\n');
  } else {
    std::vector<std::vector<std::string>> rows;
    rows.reserve(settings.size());
    for (const Setting& setting : settings) {
      rows.push_back({setting.key, setting.value, place(setting.source, setting.line)});
    }
    print(draw_table({"key", "value", "source"}, rows, Align::left));
  }
  return Exit::done;
}

}  // namespace

void add_config_command(const Command& root) {
  const Command command = root.subcommand("config", "Show the effective settings and where each comes from");
  const auto arguments = std::make_shared<ConfigArguments>();
  command.argument("KEY", arguments->key, Need::optional, "Print only this key's value");
  command.flag("--all", arguments->all, "List every key in the files, not only those that hivelink uses");
  command.flag("--json", arguments->json, "Print JSON");
  arguments->metastore.add_to(command);
  command.run([arguments] { return run(*arguments); });
}

}  // namespace hivelink::cli
