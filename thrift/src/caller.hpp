#pragma once

#include <functional>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "pool.hpp"

namespace hivelink::thrift {

/// What reading back shows of a write whose reply was lost.
enum class Finding {
  applied,
  not_applied,  ///< Sending it again can do no harm.
  unclear,
};

struct Write {
  std::string what;  ///< For messages: "creating `db`.`t`".
  std::function<void(Client&)> send;
  std::function<Finding()> read_back;
  std::vector<QuotableMap> quotable;
  /// For a batch that the caller can split. It is true from the first lost reply on, and the caller passes it again
  /// with each part, since the server may yet apply the whole.
  bool* batch_in_doubt = nullptr;
};

/// A request or reply is over the client's limit or the server's. A smaller batch may pass.
class TooLarge : public LimitExceeded {
 public:
  using LimitExceeded::LimitExceeded;
};

/// Makes calls, and is the one place that repeats them. Thread-safe.
/// Calls throw Refusal, TooLarge, ConnectionError, AuthenticationError and Cancelled.
class Caller {
 public:
  Caller(ClientSettings settings, CallObserver observer) : pool_(std::move(settings), std::move(observer)) {}

  /// Calls a method that changes nothing, again if the connection breaks.
  template <typename Result, typename... Parameters>
  [[nodiscard]] Result read(void (Client::*method)(Result&, Parameters...),
                            std::type_identity_t<Parameters>... arguments) {
    std::optional<Result> result;
    repeat({.invoke = [&](Client& client) { (client.*method)(result.emplace(), arguments...); },
            .reply = std::is_same_v<Result, std::vector<std::string>> ? Reply::names : Reply::records});
    return std::move(*result);
  }

  /// Sends a write again only if it never left, or if reading back shows that it did not happen.
  /// @throws OutcomeUnknown
  void write(const Write& write);

  [[nodiscard]] const ClientSettings& settings() const { return pool_.settings(); }
  [[nodiscard]] std::string user() { return pool_.user(); }

 private:
  struct Break;

  void repeat(const Request& request);
  /// Returns how the attempt broke off, or nothing if it succeeded.
  [[nodiscard]] std::optional<Break> attempt(const Request& request);
  [[nodiscard]] Finding read_back(const Write& write, int looks);
  void wait_before_repeat(int repeat);

  Pool pool_;
};

/// What `read()` returns, or nothing if the server says that the object is missing.
template <typename Read>
auto unless_missing(Read read) -> std::optional<decltype(read())> {
  try {
    return read();
  } catch (const Refusal& refusal) {
    if (refusal.reason() == Reason::missing) return std::nullopt;
    throw;
  }
}

}  // namespace hivelink::thrift
