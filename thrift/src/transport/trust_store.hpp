#pragma once

#include <string>
#include <vector>

namespace hivelink::thrift {

/// The certificates of a JKS, PKCS#12 or PEM file, each in DER; at least one.
/// @throws ConfigError
[[nodiscard]] std::vector<std::string> read_trust_store(const std::string& path, const std::string& password);

}  // namespace hivelink::thrift
