#include <boost/json/object.hpp>
#include <boost/json/serialize.hpp>
#include <memory>

#include "commands.hpp"
#include "hivelink/type_mapping.hpp"
#include "output.hpp"

namespace hivelink::cli {
namespace {

struct TypeArguments {
  std::string text;
  std::string to;
  bool widen = false;
  bool json = false;
};

template <typename Parse>
bool parses(Parse parse, const std::string& text) {
  try {
    std::ignore = parse(text);
    return true;
  } catch (const Error&) {
    return false;
  }
}

Exit run(const TypeArguments& arguments) {
  const std::string& text = arguments.text;
  const bool is_flink = parses(parse_type, text);
  const bool is_hive = parses(parse_hive_type, text);
  // A spelling that both have is read as the one that it is mapped from.
  const bool want_flink = arguments.to == "flink" || (arguments.to.empty() && is_hive && !is_flink);
  const bool from_hive = want_flink && (is_hive || !is_flink);

  boost::json::object types;
  if (from_hive) {
    const HiveType type = parse_hive_type(text);
    types = {{"flink", to_string(to_flink(type))}, {"hive", to_string(type)}};
  } else {
    const DataType type = parse_type(text);
    types["flink"] = to_string(type);
    if (!want_flink) types["hive"] = to_string(to_hive(type, {}, arguments.widen ? Widen::yes : Widen::no, warn));
    if (!want_flink && !type.nullable())
      note({"NOT NULL is not part of a Hive type; a table stores it as a constraint"});
  }
  print(arguments.json ? serialize(types) : std::string(types[want_flink ? "flink" : "hive"].as_string()));
  print("\n");
  return Exit::done;
}

}  // namespace

void add_type_command(const Command& root) {
  const Command command = root.subcommand("type", "Map one type between Flink and Hive");
  const auto arguments = std::make_shared<TypeArguments>();
  command.argument("TYPE", arguments->text, Need::required, "Such as 'ROW<a INT>' or 'struct<a:int>'");
  command.choice("--to", arguments->to, {"hive", "flink"}, "Default: hive, unless only Hive has this spelling");
  command.flag("--widen", arguments->widen, "Map a type that Hive lacks to the nearest wider one");
  command.flag("--json", arguments->json, "Print both forms as JSON");
  command.run([arguments] { return run(*arguments); });
}

}  // namespace hivelink::cli
