#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/json/array.hpp>
#include <boost/json/serialize.hpp>

#include "commands.hpp"
#include "hivelink/detail/text.hpp"
#include "hivelink/health.hpp"
#include "interrupt.hpp"
#include "metastore_options.hpp"
#include "output.hpp"
#include "profiles.hpp"
#include "setting_output.hpp"

namespace hivelink::cli {
namespace {

struct Report {
  std::string chosen_by;
  std::vector<Setting> settings;  ///< Those that are set, with values as they may be shown.
  std::vector<HealthCheck> checks;
};

std::string_view name_of(Verdict verdict) {
  return std::array{"ok", "warning", "failed"}.at(static_cast<std::size_t>(verdict));
}

HealthCheck check_embedded(const MetastoreOptions& options, const MetastoreChoice& choice) {
  const std::string subject = std::string(embedded_scheme) + choice.embedded_path.string();
  // Opening it would make it.
  if (!exists(choice.embedded_path)) return {Verdict::ok, subject, "the embedded store; it is made on first use"};
  const auto databases = options.open(choice, {})->list_databases().size();
  return {Verdict::ok, subject, "the embedded store, " + detail::counted(databases, "database")};
}

Report examine(const MetastoreOptions& options) {
  Report report;
  try {
    const MetastoreChoice choice = options.choose();
    report.chosen_by = choice.chosen_by;
    if (!choice.conf) {
      report.checks = {check_embedded(options, choice)};
      return report;
    }
    for (Setting& setting : choice.conf->effective()) {
      if (options.secrets() == Secrets::mask) setting.value = masked_value(setting);
      if (setting.source != "default") report.settings.push_back(std::move(setting));
    }
    report.checks = check_health(options.client_settings(choice), options.observer());
  } catch (const Cancelled&) {
    throw;
  } catch (const Error& error) {
    const auto& at = error.diagnostic().location;
    report.checks = {{Verdict::failed, at ? place(at->file, at->line) : "settings", error.what(),
                      error.diagnostic().hint, error.kind()}};
  }
  return report;
}

std::string as_text(const Report& report) {
  std::string text = report.chosen_by.empty() ? "" : fmt::format("Metastore chosen by: {}\n", report.chosen_by);
  for (const auto& setting : report.settings) {
    text += fmt::format("  {} = {}  ({})\n", setting.key, setting.value, place(setting.source, setting.line));
  }
  if (!text.empty()) text += '\n';
  for (const auto& check : report.checks) {
    text += fmt::format("{:8} {}: {}\n", name_of(check.verdict), check.subject, check.message);
    if (!check.hint.empty()) text += fmt::format("{:8} hint: {}\n", "", check.hint);
  }
  return detail::printable(text);
}

std::string as_json(const Report& report) {
  boost::json::array settings;
  for (const auto& setting : report.settings) settings.push_back(to_json(setting));
  boost::json::array checks;
  for (const auto& check : report.checks) {
    // A peer's words may be any bytes.
    checks.push_back(boost::json::object{{"verdict", name_of(check.verdict)},
                                         {"subject", check.subject},
                                         {"message", detail::printable(check.message)},
                                         {"hint", check.hint}});
  }
  return serialize(boost::json::object{{"chosen_by", report.chosen_by}, {"settings", settings}, {"checks", checks}}) +
         '\n';
}

Exit status_of(const Report& report) {
  const auto failure = std::ranges::find(report.checks, Verdict::failed, &HealthCheck::verdict);
  if (failure == report.checks.end()) return Exit::done;
  const bool unreachable = failure->error == ErrorKind::connection || failure->error == ErrorKind::authentication;
  return unreachable ? Exit::unreachable : Exit::refused;
}

}  // namespace

void add_doctor_command(const Command& root) {
  struct Options {
    MetastoreOptions metastore;
    bool json = false;
  };
  const auto options = std::make_shared<Options>();
  const Command command = root.subcommand("doctor", "Check settings, reachability, authentication and server version");
  options->metastore.add_to(command);
  command.flag("--json", options->json, "Print JSON");
  command.run([options] {
    const Interruptible interruptible;
    const Report report = examine(options->metastore);
    print(options->json ? as_json(report) : as_text(report));
    return status_of(report);
  });
}

}  // namespace hivelink::cli
