#pragma once

#include <cstdint>
#include <functional>
#include <list>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>

/// Peers on loopback that misbehave on request. They speak Thrift's unframed binary protocol.
namespace hivelink::test {

/// One end of a connection.
class Stream {
 public:
  explicit Stream(int descriptor) : descriptor_(descriptor) {}
  ~Stream();
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;

  static Stream connect(std::uint16_t port);

  struct Message {
    std::string method;
    std::string bytes;
  };
  /// These two throw once the peer has hung up.
  Message read_message() const;
  void write(std::string_view bytes) const;
  void wait_for_hang_up() const;
  void hang_up() const;

 private:
  int descriptor_;
};

/// Runs `serve` on a thread for each connection, and hangs up when it returns or throws.
class LoopbackServer {
 public:
  explicit LoopbackServer(std::function<void(const Stream&)> serve);
  ~LoopbackServer();

  [[nodiscard]] std::uint16_t port() const { return port_; }
  [[nodiscard]] std::size_t connections() const;
  void hang_up_all();

 private:
  std::function<void(const Stream&)> serve_;
  int listener_;
  std::uint16_t port_ = 0;
  mutable std::mutex mutex_;
  std::list<Stream> streams_;
  std::list<std::jthread> threads_;
  std::jthread acceptor_;
};

/// A port that refuses connections for as long as the object lives.
class ClosedPort {
 public:
  ClosedPort();
  [[nodiscard]] std::uint16_t port() const { return port_; }

 private:
  std::uint16_t port_ = 0;
  Stream holder_;
};

/// Passes calls to a real metastore, except those that it is told to spoil.
class FaultProxy {
 public:
  struct Exchange {
    const Stream& client;
    const Stream& server;
    const std::string& request;

    /// Has the server run the request, and returns its reply.
    std::string run() const;
  };
  using Fault = std::function<void(const Exchange&)>;

  explicit FaultProxy(std::uint16_t server_port);

  /// The next `times` calls of `method` go to `fault`, after which their connection is closed.
  void spoil(const std::string& method, Fault fault, int times = 1);
  [[nodiscard]] int calls(const std::string& method) const;
  [[nodiscard]] LoopbackServer& server() { return server_; }
  [[nodiscard]] std::uint16_t port() const { return server_.port(); }

 private:
  Fault fault_for(const std::string& method);

  mutable std::mutex mutex_;
  std::map<std::string, std::list<std::pair<Fault, int>>> faults_;
  std::map<std::string, int> calls_;
  LoopbackServer server_;
};

/// Pieces of messages.
namespace wire {

enum Type : char { stop = 0, i8 = 3, i32 = 8, string = 11, record = 12, map = 13, list = 15 };

std::string number(std::uint32_t value);
std::string text(std::string_view value);
std::string field(Type type, char id);
/// The start of a message; its fields and a `stop` follow.
std::string call(std::string_view method);
std::string reply(std::string_view method);

std::string names_reply(std::string_view method, std::string_view only_name);
/// The exception that `method` declares with this id.
std::string exception_reply(std::string_view method, char id, std::string_view message);
std::string unknown_method_reply(std::string_view method);

}  // namespace wire
}  // namespace hivelink::test
