#include <boost/json/array.hpp>
#include <boost/json/object.hpp>
#include <boost/json/serialize.hpp>

#include "commands.hpp"
#include "hivelink/ddl.hpp"
#include "script_options.hpp"

namespace hivelink::cli {
namespace {

namespace json = boost::json;

struct ConvertArguments {
  OfflineOptions offline;
  std::string to = "hive";
  bool json = false;
};

json::object to_json(const Properties& properties) {
  json::object object(properties.size());
  for (const auto& [key, value] : properties) object.emplace(key, value);
  return object;
}

json::array to_json(const std::vector<ColumnRecord>& columns) {
  json::array array;
  for (const ColumnRecord& column : columns) {
    array.push_back(json::object{{"name", column.name}, {"type", column.type}, {"comment", column.comment}});
  }
  return array;
}

json::object to_json(const TableRecord& record) {
  return {{"database", record.database},
          {"name", record.name},
          {"type", record.type},
          {"parameters", to_json(record.parameters)},
          {"columns", to_json(record.columns)},
          {"partition_keys", to_json(record.partition_keys)},
          {"input_format", record.storage.input_format},
          {"output_format", record.storage.output_format},
          {"serde", record.storage.serde},
          {"serde_parameters", to_json(record.storage.serde_parameters)}};
}

Exit run(const ConvertArguments& arguments) {
  set_secrets(Secrets::show);
  const std::vector<Source> scripts = read_scripts(arguments.offline.paths);
  const Definitions defined = evaluate_scripts(scripts, arguments.offline.script_options());
  std::map<std::size_t, ObjectPath> in_order;
  for (const auto& [path, origin] : defined.tables) in_order.emplace(origin.order, path);

  const bool as_json = arguments.json || arguments.to == "json";
  std::string out;
  for (const auto& [order, path] : in_order) {
    if (as_json) {
      out += (out.empty() ? "\n" : ",\n") + serialize(to_json(*defined.catalog->metastore().get_table(path)));
    } else {
      const Table table = defined.catalog->get_table(path);
      out +=
          (out.empty() ? "" : "\n") + (arguments.to == "hive" ? hive_ddl(path, table) : flink_ddl(path, table)) + ";\n";
    }
  }
  print(as_json ? "[" + out + "\n]\n" : out);
  return Exit::done;
}

}  // namespace

void add_convert_command(const Command& root) {
  const Command command = root.subcommand("convert", "Print scripts' tables as Hive DDL, Flink DDL or stored records");
  const auto arguments = std::make_shared<ConvertArguments>();
  arguments->offline.add_to(command);
  command.choice("--from", arguments->offline.from, {"flink", "hive"}, "The scripts' dialect (default: flink)");
  command.choice("--to", arguments->to, {"hive", "flink", "json"}, "What to print (default: hive)");
  command.flag("--json", arguments->json, "The same as --to json");
  command.run([arguments] { return run(*arguments); });
}

}  // namespace hivelink::cli
