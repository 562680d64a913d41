#include "connection.hpp"

#include <fmt/core.h>
#include <thrift/protocol/TBinaryProtocol.h>
#include <thrift/protocol/TCompactProtocol.h>
#include <thrift/transport/TVirtualTransport.h>

#include <algorithm>
#include <cstring>
#include <limits>
#include <vector>

namespace hivelink::thrift {
namespace {

namespace protocol = apache::thrift::protocol;

constexpr std::size_t buffer_bytes = std::size_t{32} << 10;
constexpr std::size_t largest_message = std::numeric_limits<std::int32_t>::max();
/// Small enough that libthrift's own 32-bit arithmetic on it cannot overflow.
constexpr std::int32_t longest_list_of_names = 1 << 26;
constexpr std::size_t longest_list_of_records = 65'535;
constexpr std::size_t map_entry_bytes = 128;
constexpr std::size_t least_memory_budget = std::size_t{64} << 20;

}  // namespace

/// Buffers one call and its reply, and holds the reply to its limits.
class Connection::Wire : public apache::thrift::transport::TVirtualTransport<Wire> {
 public:
  Wire(std::unique_ptr<Channel> channel, const ClientSettings& settings)
      : channel_(std::move(channel)),
        max_bytes_(std::min(settings.max_message_bytes, largest_message)),
        compact_(settings.compact) {
    getConfiguration()->setMaxMessageSize(static_cast<int>(largest_message));
    resetConsumedMessageSize();
  }

  void start_call(Reply reply, const CallLimits& limits) {
    reply_ = reply;
    limits_ = limits;
    out_.clear();
    sent_ = false;
    received_ = allocated_ = 0;
  }

  void write(const std::uint8_t* bytes, std::uint32_t count) {
    out_.append(reinterpret_cast<const char*>(bytes), count);
  }

  void flush() override {
    if (out_.size() > max_bytes_) throw too_large("request");
    channel_->send(out_, limits_);
    sent_ = true;
  }

  std::uint32_t readAll(std::uint8_t* bytes, std::uint32_t count) {
    await(count);
    std::memcpy(bytes, in_.data() + begin_, count);
    begin_ += count;
    return count;
  }

  /// Waits for the bytes, so that a string's announced length allocates nothing until they have come.
  const std::uint8_t* borrow(std::uint8_t* /*unused*/, const std::uint32_t* count) {
    // The compact protocol asks for the longest possible integer, which may be more than the reply has.
    if (compact_ && end_ - begin_ < *count) return nullptr;
    await(*count);
    return reinterpret_cast<const std::uint8_t*>(in_.data() + begin_);
  }

  void consume(std::uint32_t count) { begin_ += count; }

  void check_first_bytes() {
    await(4);
    if (!answered_) refuse_known_stranger({in_.data() + begin_, end_ - begin_});
    answered_ = true;
    if (!compact_) check_enum_byte(3, protocol::T_ONEWAY);
  }

  /// The binary protocol casts the next `count` bytes to TType unchecked.
  void check_types(std::size_t count) {
    for (std::size_t i = 0; i < count && !compact_; ++i) check_enum_byte(i, protocol::T_LIST);
  }

  /// Generated code sizes a list before reading it, whatever type the reply claims for its elements. So each element
  /// is charged as the largest that this reply can hold, and must be backed by a byte that has arrived.
  void admit_elements(std::size_t count) {
    if (reply_ == Reply::records && count > longest_list_of_records) throw too_large("reply");
    charge(count * (reply_ == Reply::names ? sizeof(std::string) : sizeof(hms::Table)));
    await(count);
  }

  void admit_entries(std::size_t count) { charge(count * map_entry_bytes); }

  [[nodiscard]] std::int32_t max_bytes() const { return static_cast<std::int32_t>(max_bytes_); }
  [[nodiscard]] std::size_t request_bytes() const { return out_.size(); }
  [[nodiscard]] bool was_sent() const { return sent_; }
  [[nodiscard]] bool is_drained() const { return begin_ == end_; }
  [[nodiscard]] Channel& channel() { return *channel_; }

  std::string method;

 private:
  [[nodiscard]] ChannelError too_large(std::string_view what) const {
    return {Fault::too_large, fmt::format("the {} is too large for the limit of {} bytes", what, max_bytes_)};
  }

  void check_enum_byte(std::size_t ahead, int largest) {
    await(ahead + 1);
    if (static_cast<unsigned char>(in_[begin_ + ahead]) > largest)
      throw ChannelError(Fault::nonsense, "the reply makes no sense (unknown type)");
  }

  void charge(std::size_t bytes) {
    allocated_ += bytes;
    if (allocated_ > std::max(4 * max_bytes_, least_memory_budget)) throw too_large("reply");
  }

  void await(std::size_t count) {
    if (end_ - begin_ < count) receive(count);
  }

  void receive(std::size_t count) {
    if (received_ + count - (end_ - begin_) > max_bytes_) throw too_large("reply");
    std::memmove(in_.data(), in_.data() + begin_, end_ - begin_);
    end_ -= std::exchange(begin_, 0);
    while (end_ < count) {
      if (limits_.stop.stop_requested()) throw Cancelled("cancelled");
      if (Clock::now() >= limits_.deadline) throw ChannelError(Fault::timeout, "timed out waiting for a reply");
      if (end_ == in_.size()) in_.resize(std::min(2 * in_.size(), count));
      const std::size_t room = std::min(in_.size() - end_, max_bytes_ - received_);
      const std::size_t arrived = channel_->receive({in_.data() + end_, room}, limits_);
      end_ += arrived;
      received_ += arrived;
    }
  }

  std::unique_ptr<Channel> channel_;
  std::size_t max_bytes_;
  bool compact_;
  bool answered_ = false;

  Reply reply_ = Reply::records;
  CallLimits limits_;
  std::string out_;
  std::vector<char> in_ = std::vector<char>(buffer_bytes);
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  bool sent_ = false;
  std::size_t received_ = 0;
  std::size_t allocated_ = 0;
};

namespace {

using Wire = Connection::Wire;

/// Adds the checks that generated code leaves out.
template <typename Protocol>
class Checked final : public Protocol {
 public:
  template <typename... Options>
  explicit Checked(const std::shared_ptr<Wire>& wire, Options... options)
      : Protocol(wire, wire->max_bytes(), longest_list_of_names, options...), wire_(*wire) {}

  std::uint32_t writeMessageBegin_virt(const std::string& name, protocol::TMessageType type, std::int32_t id) override {
    wire_.method = name;
    return this->writeMessageBegin(name, type, id);
  }

  std::uint32_t readMessageBegin_virt(std::string& name, protocol::TMessageType& type, std::int32_t& id) override {
    wire_.check_first_bytes();
    const std::uint32_t bytes = this->readMessageBegin(name, type, id);
    if (type != protocol::T_EXCEPTION && (type != protocol::T_REPLY || name != wire_.method)) {
      throw ChannelError(Fault::nonsense, "the reply is not an answer to this call");
    }
    return bytes;
  }

  std::uint32_t readFieldBegin_virt(std::string& name, protocol::TType& type, std::int16_t& id) override {
    wire_.check_types(1);
    return this->readFieldBegin(name, type, id);
  }

  /// Through the virtual functions, so that unknown fields are checked too.
  std::uint32_t skip_virt(protocol::TType type) override { return protocol::skip<protocol::TProtocol>(*this, type); }

  std::uint32_t readListBegin_virt(protocol::TType& type, std::uint32_t& size) override {
    wire_.check_types(1);
    const std::uint32_t bytes = this->readListBegin(type, size);
    wire_.admit_elements(size);
    return bytes;
  }

  std::uint32_t readSetBegin_virt(protocol::TType& type, std::uint32_t& size) override {
    wire_.check_types(1);
    const std::uint32_t bytes = this->readSetBegin(type, size);
    wire_.admit_entries(size);
    return bytes;
  }

  std::uint32_t readMapBegin_virt(protocol::TType& key, protocol::TType& value, std::uint32_t& size) override {
    wire_.check_types(2);
    const std::uint32_t bytes = this->readMapBegin(key, value, size);
    wire_.admit_entries(size);
    return bytes;
  }

 private:
  Wire& wire_;
};

std::shared_ptr<protocol::TProtocol> make_protocol(const std::shared_ptr<Wire>& wire, const ClientSettings& settings) {
  if (settings.compact) return std::make_shared<Checked<protocol::TCompactProtocolT<Wire>>>(wire);
  return std::make_shared<Checked<protocol::TBinaryProtocolT<Wire>>>(wire, /*strict_read=*/true, /*strict_write=*/true);
}

}  // namespace

Connection::Connection(std::unique_ptr<Channel> channel, const Endpoint& endpoint, const ClientSettings& settings,
                       CallObserver observer)
    : wire_(std::make_shared<Wire>(std::move(channel), settings)),
      client_(make_protocol(wire_, settings)),
      uri_(to_string(endpoint)),
      observer_(std::move(observer)),
      sends_user_(settings.set_ugi && settings.authentication == Authentication::none && !settings.http &&
                  endpoint.scheme == "thrift") {}

Connection::~Connection() = default;

void Connection::greet(const std::string& user, const CallLimits& limits) {
  std::string version;
  std::vector<std::string> names;
  const auto first = [&](Client& client) {
    sends_user_ ? client.set_ugi(names, user, {}) : client.getVersion(version);
  };
  const auto second = [&](Client& client) { client.get_all_databases(names); };
  try {
    if (knows({first}, limits) || knows({second, Reply::names}, limits)) return;
  } catch (ChannelError& error) {
    if (error.diagnostic().hint.empty()) {
      error.diagnostic().hint =
          "the peer did not answer as a metastore does. Check the port (usually 9083; 10000 is HiveServer2's), and "
          "that SASL, TLS, framing and the protocol are set as on the server";
    }
    throw;
  }
  throw ChannelError(Fault::wrong_peer, "the peer speaks Thrift but is not a metastore; it may be HiveServer2",
                     "a metastore usually listens on port 9083, HiveServer2 on 10000");
}

bool Connection::knows(const Request& request, const CallLimits& limits) {
  try {
    call(request, limits);
  } catch (const Refusal& refusal) {
    // Hive's own client also goes on after a refused set_ugi.
    return refusal.reason() != Reason::unknown_method;
  }
  return true;
}

void Connection::call(const Request& request, const CallLimits& limits) {
  const auto start = Clock::now();
  wire_->start_call(request.reply, limits);
  intact_ = false;
  try {
    try {
      request.invoke(client_);
    } catch (const apache::thrift::TException&) {
      rethrow_translated(method(), request.quotable);
    }
  } catch (const Refusal& refusal) {
    // A server that gave up on a large request has not read the rest of it.
    intact_ = refusal.reason() != Reason::too_large;
    report(start, refusal.what());
    throw;
  } catch (const Error& error) {
    report(start, error.what());
    throw;
  }
  intact_ = true;
  report(start, {});
}

void Connection::report(Clock::time_point start, std::string_view failure) const {
  if (observer_)
    observer_({.method = method(), .endpoint = uri_, .duration = Clock::now() - start, .failure = failure});
}

const std::string& Connection::method() const { return wire_->method; }

std::size_t Connection::request_bytes() const { return wire_->request_bytes(); }

bool Connection::was_sent() const { return wire_->was_sent(); }

bool Connection::is_intact() const { return intact_ && wire_->is_drained(); }

bool Connection::is_reusable() { return is_intact() && wire_->channel().is_reusable(); }

}  // namespace hivelink::thrift
