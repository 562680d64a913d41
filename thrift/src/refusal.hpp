#pragma once

#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "hivelink/error.hpp"
#include "hivelink/parameters.hpp"

namespace hivelink::thrift {

/// Why a server refused a call.
enum class Reason {
  missing,
  exists,
  invalid_operation,
  unknown_method,
  modified,   ///< Compare-and-swap failed.
  race,       ///< Its database rolled the call back because of another writer.
  too_large,  ///< The request, or the number of partitions asked for.
  other,
};

/// A server's answer that it did not do what was asked.
class Refusal : public MetastoreError {
 public:
  Refusal(Reason reason, std::string message, std::string hint)
      : MetastoreError(std::move(message), std::move(hint)), reason_(reason) {}

  [[nodiscard]] Reason reason() const { return reason_; }

 private:
  Reason reason_;
};

/// The properties that a request carries. A server may quote them in an error, so their secrets are masked there.
using QuotableMap = std::variant<const Properties*, const Parameters*>;
using Quotable = std::span<const QuotableMap>;

/// Call inside a `catch`. Turns what the generated client threw into a Refusal or a ChannelError.
[[noreturn]] void rethrow_translated(std::string_view method, Quotable quotable);

}  // namespace hivelink::thrift
