#pragma once

#include <memory>
#include <span>

#include "hivelink/client_settings.hpp"
#include "transport/kerberos.hpp"
#include "transport/sasl.hpp"
#include "transport/tokens.hpp"

/// The mechanisms that Cyrus SASL provides. Each fails unless the server offers one of the `accepted` protections.
namespace hivelink::thrift {

[[nodiscard]] std::unique_ptr<Mechanism> gssapi_mechanism(ServiceTicket ticket, std::span<const Protection> accepted);
[[nodiscard]] std::unique_ptr<Mechanism> token_mechanism(const DelegationToken& token,
                                                         std::span<const Protection> accepted);

}  // namespace hivelink::thrift
