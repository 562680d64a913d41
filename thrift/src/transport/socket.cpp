#include "transport/socket.hpp"

#include <fmt/core.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/write.hpp>
#include <vector>

#include "transport/blocking.hpp"

namespace hivelink::thrift {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;

std::vector<tcp::endpoint> resolve(const Endpoint& endpoint, const CallLimits& limits) {
  error_code not_numeric;
  const auto address = asio::ip::make_address(endpoint.host, not_numeric);
  if (!not_numeric) return {{address, endpoint.port}};

  const auto look_up = [host = endpoint.host, port = std::to_string(endpoint.port)] {
    asio::io_context context(1);
    error_code error;
    const auto found = tcp::resolver(context).resolve(host, port, tcp::resolver::numeric_service, error);
    if (found.empty()) {
      throw ChannelError(Fault::unreachable, fmt::format("cannot resolve the host name: {}", error.message()));
    }
    return std::vector<tcp::endpoint>(found.begin(), found.end());
  };
  return run_blocking(look_up, limits, "resolving the host name");
}

/// The result of one read or write.
struct Transfer {
  error_code error;
  std::size_t bytes = 0;

  auto handler() {
    return [this](const error_code& result, std::size_t count) { *this = {result, count}; };
  }
};

class Socket final : public Channel {
 public:
  void connect(const tcp::endpoint& address, const CallLimits& limits) {
    error_code error;
    socket_.async_connect(address, [&](const error_code& result) { error = result; });
    finish(error, limits, "connecting");
    if (error) throw ChannelError(Fault::unreachable, error.message());
    if (!socket_.is_open()) throw_interrupted(limits, "connecting");
    socket_.set_option(tcp::no_delay(true));
    socket_.set_option(asio::socket_base::keep_alive(true));
    socket_.non_blocking(true);
  }

  void send(std::string_view message, const CallLimits& limits) override {
    Transfer transfer;
    asio::async_write(socket_, asio::buffer(message), transfer.handler());
    finish(transfer.error, limits, "sending the request");
    check(transfer.error);
  }

  std::size_t receive(std::span<char> buffer, const CallLimits& limits) override {
    Transfer transfer;
    socket_.async_read_some(asio::buffer(buffer.data(), buffer.size()), transfer.handler());
    finish(transfer.error, limits, "waiting for a reply");
    check(transfer.error);
    return transfer.bytes;
  }

  bool is_reusable() override {
    char byte = 0;
    error_code error;
    socket_.receive(asio::buffer(&byte, 1), tcp::socket::message_peek, error);
    return error == asio::error::would_block;
  }

 private:
  static void check(const error_code& error) {
    if (error == asio::error::eof) throw ChannelError(Fault::closed, "the peer closed the connection");
    if (error) throw ChannelError(Fault::closed, error.message());
  }

  /// Runs the pending operation, which sets `error`, until it ends or the limits do.
  void finish(const error_code& error, const CallLimits& limits, std::string_view activity) {
    context_.restart();
    {
      const std::stop_callback on_stop(limits.stop, [this] { context_.stop(); });
      context_.run_until(limits.deadline);
    }
    if (!limits.stop.stop_requested() && Clock::now() < limits.deadline) return;
    socket_.close();
    context_.restart();
    context_.run();
    // An operation that ended in the same moment counts, since the peer may have the whole message. The next one fails.
    if (error) throw_interrupted(limits, activity);
  }

  asio::io_context context_{1};
  tcp::socket socket_{context_};
};

}  // namespace

std::unique_ptr<Channel> open_socket(const Endpoint& endpoint, const CallLimits& limits) {
  try {
    const std::vector<tcp::endpoint> addresses = resolve(endpoint, limits);
    for (std::size_t i = 0;; ++i) {
      try {
        auto socket = std::make_unique<Socket>();
        socket->connect(addresses[i], share_of(limits, addresses.size() - i));
        return socket;
      } catch (const ChannelError&) {
        if (i + 1 == addresses.size()) throw;
      }
    }
  } catch (const boost::system::system_error& error) {
    throw ChannelError(Fault::unreachable, error.code().message());
  }
}

}  // namespace hivelink::thrift
