#pragma once

#include <vector>

#include "hivelink/client_settings.hpp"
#include "transport/channel.hpp"

namespace hivelink::thrift {

/// The metastores registered under the settings' namespace, from the first member of the quorum that lists any.
/// @throws ConnectionError listing each member and its failure; Cancelled
[[nodiscard]] std::vector<Endpoint> discover_metastores(const ClientSettings& settings, const CallLimits& limits);

}  // namespace hivelink::thrift
