#include <cstdio>
#include <cstdlib>

#include "commands.hpp"
#include "output.hpp"

int main(int argc, char** argv) {
  using namespace hivelink::cli;
  buffer_output();
  const int status = run_command_line(argc, argv, [](const Command& root) {
    add_sql_command(root);
    add_type_command(root);
    add_convert_command(root);
    add_check_command(root);
    add_export_command(root);
    add_plan_commands(root);
    add_partitions_command(root);
    add_config_command(root);
    add_doctor_command(root);
    add_compat_command(root);
    add_reference_commands(root);
  });
  // A thread that was given up on may still be inside Kerberos or the resolver, whose libraries exit() would tear down.
  std::fflush(stdout);
  std::_Exit(status);
}
