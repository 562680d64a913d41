#pragma once

#include <functional>

#include "hivelink/session.hpp"

namespace hivelink::cli {

/// Reads statements from the terminal and gives them to `run`, until that returns false or the input ends.
/// An error is drawn, and the shell goes on.
void run_shell(const Session& session, const std::function<bool(const Source&)>& run);

}  // namespace hivelink::cli
