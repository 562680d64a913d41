#pragma once

#include <ThriftHiveMetastore.h>

#include <functional>
#include <memory>
#include <string>

#include "hivelink/thrift_metastore.hpp"
#include "refusal.hpp"
#include "transport/channel.hpp"

namespace hivelink::thrift {

using Client = hms::ThriftHiveMetastoreClient;

/// What the lists in a reply hold, which decides how long they may be.
enum class Reply { records, names };

/// One call of the generated client. It may be made more than once.
struct Request {
  std::function<void(Client&)> invoke;
  Reply reply = Reply::records;
  Quotable quotable;
};

/// The generated client on one channel. For one thread at a time.
class Connection {
 public:
  Connection(std::unique_ptr<Channel> channel, const Endpoint& endpoint, const ClientSettings& settings,
             CallObserver observer = {});
  ~Connection();

  /// Makes the first call, which shows that the peer is a metastore and awake. Without SASL or HTTP it names the user.
  /// @throws ChannelError, AuthenticationError, Cancelled
  void greet(const std::string& user, const CallLimits& limits);
  /// One attempt.
  /// @throws Refusal, ChannelError, AuthenticationError, Cancelled
  void call(const Request& request, const CallLimits& limits);

  /// Of the last call.
  [[nodiscard]] const std::string& method() const;
  [[nodiscard]] std::size_t request_bytes() const;
  /// Whether all of the request left.
  [[nodiscard]] bool was_sent() const;

  [[nodiscard]] const std::string& uri() const { return uri_; }
  [[nodiscard]] Clock::time_point opened() const { return opened_; }
  /// False once a call has failed without a whole reply.
  [[nodiscard]] bool is_intact() const;
  /// Also asks the channel, which costs a system call.
  [[nodiscard]] bool is_reusable();

  class Wire;

 private:
  bool knows(const Request& request, const CallLimits& limits);
  void report(Clock::time_point start, std::string_view failure) const;

  std::shared_ptr<Wire> wire_;
  Client client_;
  std::string uri_;
  CallObserver observer_;
  bool sends_user_;
  bool intact_ = true;
  Clock::time_point opened_ = Clock::now();
};

}  // namespace hivelink::thrift
