#include <fmt/format.h>

#include <algorithm>
#include <boost/json.hpp>

#include "commands.hpp"
#include "hivelink/compat.hpp"
#include "hivelink/detail/text.hpp"
#include "interrupt.hpp"
#include "metastore_options.hpp"
#include "output.hpp"

namespace hivelink::cli {
namespace {

namespace json = boost::json;

struct Arguments {
  MetastoreOptions metastore;
  std::vector<std::string> groups;
  bool as_json = false;
  bool as_junit = false;
};

std::size_t count_of(const CompatReport& report, Verdict verdict) {
  return std::ranges::count(report.results, verdict, &ProbeResult::verdict);
}

std::size_t count_faults(const CompatReport& report) {
  return std::ranges::count_if(report.results, &ProbeResult::is_fault);
}

std::string as_text(const CompatReport& report) {
  std::string out = fmt::format("metastore {}, version {}\n", report.metastore, report.server.version);
  std::string_view group;
  for (const ProbeResult& result : report.results) {
    if (result.group != group) out += fmt::format("\n{}\n", group = result.group);
    out += fmt::format("{} {:<8} {}", result.is_fault() ? '!' : ' ', name_of(result.verdict), result.name);
    out += result.detail.empty() ? "\n" : fmt::format(": {}\n", result.detail);
  }
  const std::size_t faults = count_faults(report);
  out += fmt::format("\n{} kept, {} changed, {} refused; {}\n", count_of(report, Verdict::kept),
                     count_of(report, Verdict::changed), count_of(report, Verdict::refused),
                     faults == 0 ? "no faults" : fmt::format("a healthy metastore keeps the {} marked !", faults));
  for (const Diagnostic& conclusion : report.conclusions) out += render(conclusion, "fault");
  return detail::printable(out);
}

std::string as_json(const CompatReport& report) {
  json::array results;
  for (const ProbeResult& result : report.results) {
    results.push_back(json::object{{"group", result.group},
                                   {"name", result.name},
                                   {"verdict", name_of(result.verdict)},
                                   {"fault", result.is_fault()},
                                   {"detail", result.detail}});
  }
  json::array conclusions;
  for (const Diagnostic& conclusion : report.conclusions) {
    conclusions.push_back(json::object{{"message", conclusion.message}, {"hint", conclusion.hint}});
  }
  return json::serialize(json::object{{"metastore", report.metastore},
                                      {"version", report.server.version},
                                      {"results", std::move(results)},
                                      {"conclusions", std::move(conclusions)}}) +
         '\n';
}

std::string attribute(std::string_view text) {
  std::string out = "\"";
  for (const char c : detail::printable(text)) {
    if (c == '"' || c == '&' || c == '<' || c == '>') {
      out += fmt::format("&#{};", static_cast<int>(c));
    } else {
      out += c;
    }
  }
  return out + '"';
}

/// A fault is a failure. A known difference between servers is skipped, so that a healthy one passes.
std::string as_junit(const CompatReport& report) {
  const std::size_t faults = count_faults(report);
  std::string out = fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
      "  <testsuite name={} tests=\"{}\" failures=\"{}\" errors=\"0\" skipped=\"{}\">\n",
      attribute(fmt::format("{}, version {}", report.metastore, report.server.version)), report.results.size(), faults,
      report.results.size() - count_of(report, Verdict::kept) - faults);
  for (const ProbeResult& result : report.results) {
    out += fmt::format("    <testcase classname={} name={}", attribute(result.group), attribute(result.name));
    out += result.verdict == Verdict::kept
               ? "/>\n"
               : fmt::format("><{} message={}/></testcase>\n", result.is_fault() ? "failure" : "skipped",
                             attribute(fmt::format("{}: {}", name_of(result.verdict), result.detail)));
  }
  return out + "  </testsuite>\n</testsuites>\n";
}

Exit run(const Arguments& arguments) {
  if (arguments.as_json && arguments.as_junit) throw UsageError("--json and --junit exclude each other");
  const Interruptible interruptible;
  const auto catalog = arguments.metastore.open();
  // The catalog owns the metastore.
  const std::shared_ptr<Metastore> metastore(catalog, &catalog->metastore());
  const auto announce = [&](const std::string& database) {
    say(fmt::format("working in the scratch database {} of {}", database, metastore->traits().description));
  };
  const CompatReport report = [&] {
    ProgressBar bar("probing");
    return check_compatibility(metastore, {arguments.groups, std::ref(bar), announce});
  }();
  print(arguments.as_json ? as_json(report) : arguments.as_junit ? as_junit(report) : as_text(report));
  return Exit::done;
}

}  // namespace

void add_compat_command(const Command& root) {
  const auto arguments = std::make_shared<Arguments>();
  const Command command =
      root.subcommand("compat", "Find what a metastore keeps, changes or refuses, in a scratch database");
  command.option("--group", arguments->groups, "NAME", "Run only this group of probes, such as \"non-ASCII text\"");
  command.flag("--json", arguments->as_json, "Print JSON");
  command.flag("--junit", arguments->as_junit, "Print JUnit XML");
  arguments->metastore.add_to(command);
  command.run([arguments] { return run(*arguments); });
}

}  // namespace hivelink::cli
