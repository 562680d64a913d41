#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace hivelink::test {

/// Runs a program found on PATH, with no shell, and returns its standard output.
/// @throws std::runtime_error with its standard error unless it succeeds.
std::string run_program(const std::vector<std::string>& command, std::string_view input = {});

}  // namespace hivelink::test
