#pragma once

#include "command.hpp"

namespace hivelink::cli {

void add_type_command(const Command& root);
void add_convert_command(const Command& root);
void add_check_command(const Command& root);
void add_sql_command(const Command& root);
void add_export_command(const Command& root);
void add_plan_commands(const Command& root);
void add_partitions_command(const Command& root);
void add_config_command(const Command& root);
void add_doctor_command(const Command& root);
void add_compat_command(const Command& root);
void add_reference_commands(const Command& root);

}  // namespace hivelink::cli
