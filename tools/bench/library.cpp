// The library's side of the benchmark.
//   bench_library JOB PORT ARGUMENT...     prints the job's seconds and how many items it handled.
//   bench_library cold CONF_DIR DATABASE   prints the database's tables; the caller times the whole process.
//   bench_library calls SHAPE SIZE FILE    times catalog calls on a new embedded store.

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "catalog_calls.hpp"
#include "hivelink/connect.hpp"
#include "hivelink/embedded_metastore.hpp"
#include "hivelink/export.hpp"
#include "hivelink/hive_catalog.hpp"
#include "hivelink/plan.hpp"
#include "hivelink/scripts.hpp"
#include "hivelink/session.hpp"
#include "hivelink/thrift_metastore.hpp"

namespace hivelink::bench {
namespace {

using Arguments = std::vector<std::string>;
using SharedCatalog = std::shared_ptr<HiveCatalog>;

ObjectPath table_path(const std::string& name) {
  const auto dot = name.find('.');
  return {name.substr(0, dot), name.substr(dot + 1)};
}

std::size_t translate(const SharedCatalog& /*catalog*/, const Arguments& files) {
  return evaluate_scripts(read_scripts(files)).tables.size();
}

std::size_t run_script(const SharedCatalog& catalog, const Arguments& files) {
  Session session;
  session.register_catalog("hive", catalog);
  session.use_catalog("hive");
  std::size_t statements = 0;
  session.run(Source::read(files.at(0)), [&](const Result&) { ++statements; });
  return statements;
}

std::size_t apply_scripts(const SharedCatalog& catalog, const Arguments& files) {
  const Plan plan = make_plan(*catalog, read_scripts(files));
  apply_plan(*catalog, plan);
  return plan.changes.size();
}

std::size_t export_tables(const SharedCatalog& catalog, const Arguments& databases) {
  const Export exported = export_catalog(*catalog, {.databases = databases});
  return std::ranges::count(exported.objects, ObjectType::table, &ExportedObject::type);
}

std::size_t add_partitions(const SharedCatalog& catalog, const Arguments& table_and_file) {
  std::vector<Partition> partitions;
  std::ifstream names(table_and_file.at(1));
  for (std::string name; std::getline(names, name);) partitions.push_back({.spec = parse_partition_name(name)});
  return catalog->add_partitions(table_path(table_and_file.at(0)), partitions, IfExists::ignore);
}

std::size_t read_partitions(const SharedCatalog& catalog, const Arguments& table) {
  std::size_t located = 0;
  catalog->get_partitions(table_path(table.at(0)), {},
                          [&](const Partition& partition) { located += partition.location.empty() ? 0 : 1; });
  return located;
}

void time_job(const std::string& name, std::uint16_t port, const Arguments& arguments) {
  const std::map<std::string, std::size_t (*)(const SharedCatalog&, const Arguments&)> jobs{
      {"translate", translate},  {"script", run_script},  {"apply", apply_scripts},
      {"export", export_tables}, {"add", add_partitions}, {"read", read_partitions}};
  std::size_t items = 0;
  const double seconds = seconds_of([&] {
    const auto metastore = open_thrift_metastore({.endpoints = {{.host = "127.0.0.1", .port = port}}});
    items = jobs.at(name)(std::make_shared<HiveCatalog>(metastore), arguments);
  });
  fmt::print("{:.6f} {}\n", seconds, items);
}

}  // namespace
}  // namespace hivelink::bench

int main(int argc, char** argv) {
  using namespace hivelink;
  const bench::Arguments args(argv + 1, argv + argc);
  if (args.at(0) == "calls") {
    HiveCatalog catalog(open_embedded_metastore(args.at(3)));
    bench::time_catalog_calls(catalog, args.at(1), std::stoul(args.at(2)));
  } else if (args.at(0) == "cold") {
    for (const std::string& name : connect_with_conf_dir(args.at(1))->list_tables(args.at(2)))
      fmt::print(" {}\n", name);
  } else {
    bench::time_job(args.at(0), static_cast<std::uint16_t>(std::stoi(args.at(1))), {args.begin() + 2, args.end()});
  }
}
