// Any script is refused, or leaves tables that can be read back and printed.
#include <cstdint>

#include "hivelink/ddl.hpp"
#include "hivelink/scripts.hpp"
#include "hivelink/secrets.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace hivelink;
  const auto draw = [](const Diagnostic& diagnostic) { std::ignore = render(masked(diagnostic), "error"); };
  std::vector<Source> scripts;
  try {
    scripts.emplace_back("fuzz.sql", std::string(data, data + size));
  } catch (const Error& error) {
    draw(error.diagnostic());
  }
  const Definitions defined = evaluate_scripts(
      scripts,
      {.variables = Variables::recommend, .on_error = OnError::go_on, .catalog = {.warn = draw}, .note = draw});
  for (const Error& error : defined.errors) draw(error.diagnostic());
  for (const auto& entry : defined.tables) {
    const Table table = defined.catalog->get_table(entry.first);
    std::ignore = flink_ddl(entry.first, table);
    if (is_hive_compatible(table)) std::ignore = hive_ddl(entry.first, table);
  }
  return 0;
}
