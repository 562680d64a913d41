#include "transport/http.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>

#include "hivelink/detail/text.hpp"

namespace hivelink::thrift {
namespace {

namespace http = boost::beast::http;

constexpr std::size_t block_bytes = std::size_t{32} << 10;
constexpr std::uint32_t max_header_bytes = 64 << 10;
constexpr const char* not_http_hint =
    "metastore.client.thrift.transport.mode and hive.metastore.use.SSL must be as on the server; check the port too";

bool is_control(char c) { return static_cast<unsigned char>(c) < 0x20 || c == 0x7F; }

/// Neither part is echoed, since a misplaced secret may be in either.
std::string header_line(std::string_view name, std::string_view value) {
  if (name.empty() || name.find_first_of(": ") != std::string_view::npos || std::ranges::any_of(name, is_control) ||
      std::ranges::any_of(value, is_control)) {
    throw ConfigError("a user name, token or header holds a character that HTTP does not allow there",
                      "look for a line break in it, or a space or colon in a header's name");
  }
  return fmt::format("{}: {}\r\n", name, value);
}

/// Everything before the length of the body.
std::string request_head(const ClientSettings& settings, std::string_view host) {
  std::string_view path = settings.http_path;
  path.remove_prefix(std::min(path.find_first_not_of('/'), path.size()));
  if (std::ranges::any_of(path, [](char c) { return is_control(c) || c == ' '; })) {
    throw ConfigError("the HTTP path holds a space or a control character", "check metastore.client.thrift.http.path");
  }
  std::vector<std::pair<std::string, std::string>> own{
      {"Host", std::string(host)},
      {"User-Agent", "hivelink"},
      {"Content-Type", "application/x-thrift"},
      {"Accept", "application/x-thrift"},
      settings.authentication == Authentication::jwt ? std::pair{"Authorization", "Bearer " + settings.bearer_token}
                                                     : std::pair{"x-actor-username", settings.user}};
  std::string head = fmt::format("POST /{} HTTP/1.1\r\n", path);
  for (const auto& header : settings.http_headers) {
    if (detail::iequals(header.first, "Content-Length") || detail::iequals(header.first, "Transfer-Encoding")) {
      throw ConfigError(fmt::format("the HTTP header {} cannot be set", header.first));
    }
    std::erase_if(own, [&](const auto& ours) { return detail::iequals(ours.first, header.first); });
    head += header_line(header.first, header.second);
  }
  for (const auto& [name, value] : own) head += header_line(name, value);
  return head;
}

/// The body is never quoted: servers and gateways echo the request's credentials in it.
void check_status(unsigned status) {
  if (status == 200) return;
  const auto message = fmt::format("the server answered with HTTP status {}", status);
  if (status == 401 || status == 403) {
    throw AuthenticationError(message + ", refusing our identity",
                              "for bearer tokens, set metastore.client.auth.mode=JWT and put a current one in HMS_JWT");
  }
  if (status == 413) throw ChannelError(Fault::too_large, message + ": the request is too large");
  // A gateway may give up on a call that the metastore goes on with, so this counts as a lost reply.
  if (status >= 500 || status == 408 || status == 429) throw ChannelError(Fault::nonsense, message);
  throw ChannelError(Fault::wrong_peer, message, "check the port and metastore.client.thrift.http.path");
}

class HttpChannel final : public Channel {
 public:
  HttpChannel(std::unique_ptr<Channel> inner, std::string head, std::size_t max_body_bytes)
      : inner_(std::move(inner)), head_(std::move(head)), max_body_bytes_(max_body_bytes) {}

  void send(std::string_view message, const CallLimits& limits) override {
    inner_->send(fmt::format("{}Content-Length: {}\r\n\r\n{}", head_, message.size(), message), limits);
    awaiting_ = true;
  }

  std::size_t receive(std::span<char> buffer, const CallLimits& limits) override {
    if (std::exchange(awaiting_, false)) unread_ = body_ = receive_response(limits);
    if (unread_.empty()) throw ChannelError(Fault::nonsense, "the HTTP response ends before the reply does");
    return take_into(buffer, unread_);
  }

  bool is_reusable() override { return keep_alive_ && unread_.empty() && inner_->is_reusable(); }

 private:
  using Parser = http::response_parser<http::string_body>;

  std::string receive_response(const CallLimits& limits) {
    Parser parser;
    parser.body_limit(max_body_bytes_);
    parser.header_limit(max_header_bytes);
    std::string pending;
    while (!parser.is_done() && receive_more(pending, parser, limits)) parse(pending, parser);
    keep_alive_ = parser.keep_alive() && pending.empty();
    return std::move(parser.get().body());
  }

  /// False if the peer ended the response by hanging up.
  bool receive_more(std::string& pending, const Parser& parser, const CallLimits& limits) {
    const std::size_t held = pending.size();
    if (held > max_header_bytes) throw ChannelError(Fault::nonsense, "the HTTP response has an endless line");
    pending.resize(held + block_bytes);
    try {
      pending.resize(held + inner_->receive(std::span(pending).subspan(held), limits));
    } catch (ChannelError& error) {
      if (error.fault() == Fault::closed && parser.is_header_done() && parser.need_eof()) return false;
      if (!answered_) error.diagnostic().hint = not_http_hint;
      throw;
    }
    if (!std::exchange(answered_, true) && pending.front() != 'H') {
      refuse_known_stranger(pending);
      throw ChannelError(Fault::wrong_peer, "the peer does not speak HTTP", not_http_hint);
    }
    return true;
  }

  void parse(std::string& pending, Parser& parser) const {
    std::string_view rest = pending;
    boost::system::error_code error;
    while (!rest.empty() && !parser.is_done() && !error) {
      rest.remove_prefix(parser.put(boost::asio::buffer(rest.data(), rest.size()), error));
      if (parser.is_header_done()) check_status(parser.get().result_int());
    }
    pending.erase(0, pending.size() - rest.size());
    if (error == http::error::body_limit) throw reply_too_large(max_body_bytes_);
    if (error && error != http::error::need_more) {
      throw ChannelError(Fault::nonsense, "the HTTP response is damaged: " + error.message());
    }
  }

  std::unique_ptr<Channel> inner_;
  std::string head_;
  std::size_t max_body_bytes_;
  std::string body_;
  std::string_view unread_;
  bool awaiting_ = false;
  bool answered_ = false;
  bool keep_alive_ = true;
};

}  // namespace

void check_http_settings(const ClientSettings& settings) { request_head(settings, ""); }

std::unique_ptr<Channel> over_http(std::unique_ptr<Channel> inner, const Endpoint& endpoint,
                                   const ClientSettings& settings) {
  const auto host = to_string(endpoint).substr(endpoint.scheme.size() + std::string_view("://").size());
  return std::make_unique<HttpChannel>(std::move(inner), request_head(settings, host), settings.max_message_bytes);
}

}  // namespace hivelink::thrift
