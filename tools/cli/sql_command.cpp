#include <unistd.h>

#include <boost/json/array.hpp>
#include <boost/json/object.hpp>
#include <boost/json/serialize.hpp>
#include <set>

#include "commands.hpp"
#include "hivelink/builtin_catalogs.hpp"
#include "hivelink/client_defaults.hpp"
#include "hivelink/detail/text.hpp"
#include "interrupt.hpp"
#include "metastore_options.hpp"
#include "output.hpp"
#include "shell.hpp"

namespace hivelink::cli {
namespace {

struct SqlArguments {
  MetastoreOptions metastore;
  StoringOptions storing;
  std::vector<std::string> init_files;
  std::optional<std::string> defaults;
  std::optional<std::string> file;
  std::optional<std::string> text;
  std::string from = "flink";
  bool json = false;
};

std::string to_json(const Result& result) {
  boost::json::array rows;
  if (result.kind == Result::Kind::text) rows.push_back(boost::json::object{{"result", result.text}});
  for (const std::vector<std::string>& cells : result.rows) {
    boost::json::object& row = rows.emplace_back(boost::json::object()).as_object();
    for (std::size_t i = 0; i < cells.size(); ++i) row[result.columns[i]] = cells[i];
  }
  return serialize(rows) + '\n';
}

class Client {
 public:
  explicit Client(const SqlArguments& arguments) : json_(arguments.json) {
    const MetastoreChoice choice = arguments.metastore.choose();
    HiveCatalogOptions catalog_options = arguments.storing.catalog_options();
    catalog_options.warn = [this](const Diagnostic& diagnostic) { warn(session_.locate(diagnostic)); };
    session_ = Session({.catalog_types = builtin_catalog_types({catalog_options, arguments.metastore.observer()}),
                        .dialect = arguments.from == "hive" ? Dialect::hive : Dialect::flink,
                        .secrets = arguments.metastore.secrets(),
                        .warn = catalog_options.warn});
    const std::string name = choice.catalog_name.value_or("hive");
    session_.register_catalog(name, arguments.metastore.open(choice, catalog_options), Tenure::provisional);
    session_.use_catalog(name);
  }

  [[nodiscard]] Session& session() { return session_; }

  /// False after QUIT.
  bool run(const Source& script) {
    const Interruptible interruptible;
    bool goes_on = true;
    session_.run(script, [&](const Result& result) {
      goes_on = result.kind != Result::Kind::quit;
      if (goes_on) show(result);
    });
    return goes_on;
  }

  bool run_init_file(const std::string& path) {
    if (!path.ends_with(".yaml") && !path.ends_with(".yml")) return run(Source::read(path));
    apply_client_defaults(Source::read(path), session_);
    return true;
  }

 private:
  void show(const Result& result) {
    if (result.kind != Result::Kind::done) {
      if (json_) return print(to_json(result));
      return print(result.kind == Result::Kind::text ? detail::printable(result.text)
                                                     : draw_table(result.columns, result.rows, result.align));
    }
    if (!result.written_catalog.empty()) {
      const auto hive = std::dynamic_pointer_cast<HiveCatalog>(session_.catalog(result.written_catalog));
      if (hive && written_.insert(hive).second) say_metastore(*hive);
    }
    if (!result.text.empty()) say(result.text);
  }

  Session session_;
  bool json_;
  std::set<std::shared_ptr<HiveCatalog>> written_;
};

Exit run(const SqlArguments& arguments) {
  if (arguments.file && arguments.text) throw UsageError("give either -f or -e");
  std::optional<Source> script;
  if (arguments.text) {
    script.emplace("<-e>", *arguments.text);
  } else if (arguments.file || isatty(STDIN_FILENO) == 0) {
    script = Source::read(arguments.file.value_or("-"));
  }

  Client client(arguments);
  if (arguments.defaults) apply_client_defaults(Source::read(*arguments.defaults), client.session());
  for (const std::string& path : arguments.init_files) {
    if (!client.run_init_file(path)) return Exit::done;
  }
  if (script) {
    client.run(*script);
  } else {
    run_shell(client.session(), [&](const Source& statements) { return client.run(statements); });
  }
  return Exit::done;
}

}  // namespace

void add_sql_command(const Command& root) {
  const Command command = root.subcommand("sql", "Run catalog statements; a shell when given none");
  const auto arguments = std::make_shared<SqlArguments>();
  command.option("-f,--file", arguments->file, "FILE", "The script to run, or - for standard input");
  command.option("-e,--execute", arguments->text, "SQL", "The statements to run");
  command.option("-i,--init", arguments->init_files, "FILE", "A script, or a .yaml file of defaults, to run first");
  command.option("-d,--defaults", arguments->defaults, "FILE", "A sql-client-defaults.yaml");
  command.choice("--from", arguments->from, {"flink", "hive"}, "The dialect to start in (default: flink)");
  command.flag("--json", arguments->json, "Print each result as one line of JSON");
  arguments->storing.add_to(command);
  arguments->metastore.add_to(command);
  command.run([arguments] { return run(*arguments); });
}

}  // namespace hivelink::cli
