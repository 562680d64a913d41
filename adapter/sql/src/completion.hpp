#pragma once

#include "workspace.hpp"

namespace hivelink::sql {

/// See Session::completions.
[[nodiscard]] std::vector<std::string> complete(std::string_view text, Workspace& workspace);

}  // namespace hivelink::sql
