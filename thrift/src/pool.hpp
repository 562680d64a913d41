#pragma once

#include <condition_variable>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "connection.hpp"
#include "transport/connector.hpp"

namespace hivelink::thrift {

/// Sleeps within this thread's CallScope.
void pause(Clock::duration duration);

/// Connections to any of a client's metastores, opened as they are needed. Thread-safe.
class Pool {
 public:
  struct GiveBack {
    Pool* pool;
    void operator()(Connection* connection) const;
  };
  using Lease = std::unique_ptr<Connection, GiveBack>;

  Pool(ClientSettings settings, CallObserver observer);

  /// Waits while all connections are in use.
  /// @throws ConnectionError or AuthenticationError listing each URI and its failure; Cancelled
  [[nodiscard]] Lease take();
  /// After a failure there: closes the idle connections to `uri`, and prefers other endpoints for a while.
  void avoid(const std::string& uri);

  [[nodiscard]] const ClientSettings& settings() const { return settings_; }
  [[nodiscard]] std::string user() { return connector_.user(); }
  /// How long to wait before repeat number `repeat`, from 0.
  [[nodiscard]] Clock::duration retry_delay(int repeat) const;
  /// How long a server may take to come back before we give up on it.
  [[nodiscard]] std::chrono::milliseconds patience() const;

 private:
  class FailureReport;

  /// An endpoint that failed is tried after the others until `until`.
  struct Penalty {
    int failures = 0;
    Clock::time_point until;
  };

  [[nodiscard]] std::unique_ptr<Connection> connect();
  [[nodiscard]] std::unique_ptr<Connection> open(const Endpoint& endpoint, const CallLimits& limits);
  [[nodiscard]] std::vector<Endpoint> endpoints_in_order(const CallLimits& limits);
  [[nodiscard]] bool is_too_old(const Connection& connection) const;
  void give_back(std::unique_ptr<Connection> connection);

  const ClientSettings settings_;
  const CallObserver observer_;
  Connector connector_;

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::vector<std::unique_ptr<Connection>> idle_;
  std::size_t in_use_ = 0;  ///< Those being opened included.
  std::map<std::string, Penalty> penalties_;
  std::shared_ptr<const FailureReport> connect_failure_;  ///< Of the latest attempt to connect.
};

}  // namespace hivelink::thrift
