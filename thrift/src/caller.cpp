#include "caller.hpp"

#include <fmt/core.h>

namespace hivelink::thrift {
namespace {

using namespace std::chrono_literals;

/// A server may still be at work on a write whose connection broke, so its absence is checked this often.
constexpr int looks_before_resending = 3;
/// Some servers just hang up on a request over their limit. No limit is as low as this.
constexpr std::size_t surely_small_request = std::size_t{16} << 10;
constexpr std::string_view size_hint =
    "the limits are hive.thrift.client.max.message.size and the server's "
    "hive.metastore.server.max.message.size";

[[noreturn]] void throw_unknown(const Write& write, std::string_view loss, std::string_view then) {
  throw OutcomeUnknown(fmt::format("outcome unknown for {}: {}, and {}", write.what, loss, then),
                       "look at what the metastore holds before trying again");
}

}  // namespace

/// An attempt that got no usable reply.
struct Caller::Break {
  std::optional<Fault> fault;  ///< None if the call was cancelled.
  std::size_t request_bytes = 0;
  bool sent = false;
  Diagnostic diagnostic;

  [[noreturn]] void raise() const {
    if (!fault) throw Cancelled("cancelled");
    if (fault == Fault::too_large) throw TooLarge(diagnostic.message, std::string(size_hint));
    throw ConnectionError(diagnostic);
  }

  [[nodiscard]] bool is_final() const {
    return !fault || fault == Fault::too_large || Clock::now() >= CallScope::current().deadline;
  }
};

std::optional<Caller::Break> Caller::attempt(const Request& request) {
  const Pool::Lease connection = pool_.take();
  const auto broken = [&](std::optional<Fault> fault, const Error& error) {
    std::string message = fmt::format("{} on {} failed: {}", connection->method(), connection->uri(), error.what());
    return Break{fault,
                 connection->request_bytes(),
                 connection->was_sent(),
                 {.message = std::move(message), .hint = error.diagnostic().hint}};
  };
  try {
    connection->call(request, within(CallScope::current(), settings().call_timeout));
    return std::nullopt;
  } catch (const Refusal& refusal) {
    if (refusal.reason() == Reason::too_large) throw TooLarge(refusal.diagnostic());
    throw;
  } catch (const Cancelled& error) {
    return broken(std::nullopt, error);
  } catch (const ChannelError& error) {
    if (CallScope::current().stop.stop_requested()) return broken(std::nullopt, error);
    if (error.fault() != Fault::too_large) pool_.avoid(connection->uri());
    return broken(error.fault(), error);
  }
}

void Caller::wait_before_repeat(int repeat) {
  // The first repeat usually just replaces a stale connection.
  if (repeat > 0 || settings().retry_delay) pause(pool_.retry_delay(repeat));
}

void Caller::repeat(const Request& request) {
  for (int repeats = 0;; ++repeats) {
    const std::optional<Break> broken = attempt(request);
    if (!broken) return;
    if (broken->is_final() || repeats >= settings().failure_retries) broken->raise();
    wait_before_repeat(repeats);
  }
}

/// Looks until the write shows, at most `looks` times. Waits for a server that is restarting.
Finding Caller::read_back(const Write& write, int looks) {
  const auto give_up = Clock::now() + pool_.patience();
  for (int round = 0;; ++round) {
    try {
      const Finding finding = write.read_back();
      if (finding == Finding::applied || --looks == 0) return finding;
    } catch (const ConnectionError&) {
      if (Clock::now() >= give_up) throw;
    }
    pause(50ms * (1 << std::min(round, 4)));
  }
}

void Caller::write(const Write& write) {
  const Request request{.invoke = write.send, .quotable = write.quotable};
  const bool splittable = write.batch_in_doubt != nullptr;
  // How a reply was lost. From then on no plain failure may be reported: the server may hold the write.
  std::string loss = splittable && *write.batch_in_doubt ? "the reply to a larger batch was lost" : "";
  const auto has_happened = [&](int looks) {
    Finding finding = Finding::unclear;
    try {
      finding = read_back(write, looks);
    } catch (const Error& error) {
      throw_unknown(write, loss, fmt::format("reading back failed: {}", error.what()));
    }
    if (finding == Finding::unclear) throw_unknown(write, loss, "someone else has changed the object since");
    return finding == Finding::applied;
  };

  for (int repeats = 0;; ++repeats) {
    std::optional<Break> broken;
    try {
      if (repeats > 0) wait_before_repeat(repeats - 1);
      broken = attempt(request);
    } catch (const Refusal&) {
      // The refusal may be of our own earlier attempt, which has arrived in the meantime.
      if (!loss.empty() && has_happened(1)) return;
      throw;
    } catch (const TooLarge&) {
      throw;
    } catch (const Error& error) {
      if (loss.empty()) throw;
      throw_unknown(write, loss, fmt::format("trying again failed: {}", error.what()));
    }
    if (!broken) return;

    if (broken->sent) {
      loss = broken->diagnostic.message;
      if (splittable) *write.batch_in_doubt = true;
      if (has_happened(looks_before_resending)) return;
    }
    // After a timeout the server is probably still at work, and a second request would only race with the first.
    const bool busy = broken->sent && broken->fault == Fault::timeout;
    if (!busy && !broken->is_final() && repeats < settings().failure_retries) continue;

    if (splittable && broken->fault == Fault::closed && broken->request_bytes > surely_small_request) {
      broken->fault = Fault::too_large;
    }
    if (loss.empty() || (splittable && broken->fault == Fault::too_large)) broken->raise();
    throw_unknown(write, loss, "the change has not shown so far; the server may still make it");
  }
}

}  // namespace hivelink::thrift
