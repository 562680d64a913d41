#include <algorithm>
#include <array>
#include <boost/endian/conversion.hpp>

#include "transport/channel.hpp"

namespace hivelink::thrift {
namespace {

using Header = std::array<char, 4>;

[[noreturn]] void refuse_length() {
  throw ChannelError(Fault::nonsense, "the reply is not a frame",
                     "hive.metastore.thrift.framed.transport.enabled must be as on the server");
}

std::size_t length_in(const Header& header, std::size_t max_bytes) {
  const std::int32_t length = boost::endian::load_big_s32(reinterpret_cast<const unsigned char*>(header.data()));
  if (length < 0) refuse_length();
  if (static_cast<std::size_t>(length) > max_bytes) throw reply_too_large(max_bytes);
  return length;
}

class FramedChannel final : public Channel {
 public:
  FramedChannel(std::unique_ptr<Channel> inner, std::size_t max_frame_bytes)
      : inner_(std::move(inner)), max_frame_bytes_(max_frame_bytes) {}

  void send(std::string_view message, const CallLimits& limits) override { inner_->send(frame_of(message), limits); }

  std::size_t receive(std::span<char> buffer, const CallLimits& limits) override {
    if (unread_ == 0) unread_ = receive_length(limits);
    const std::size_t count = inner_->receive(buffer.first(std::min(buffer.size(), unread_)), limits);
    unread_ -= count;
    return count;
  }

  bool is_reusable() override { return unread_ == 0 && inner_->is_reusable(); }

 private:
  std::size_t receive_length(const CallLimits& limits) {
    Header header{};
    receive_exactly(*inner_, header, limits);
    if (!answered_) refuse_known_stranger({header.data(), header.size()});
    answered_ = true;
    const std::size_t length = length_in(header, max_frame_bytes_);
    if (length == 0) refuse_length();
    return length;
  }

  std::unique_ptr<Channel> inner_;
  std::size_t max_frame_bytes_;
  std::size_t unread_ = 0;
  bool answered_ = false;
};

}  // namespace

std::string big_endian(std::int32_t number) {
  std::string bytes(4, '\0');
  boost::endian::store_big_s32(reinterpret_cast<unsigned char*>(bytes.data()), number);
  return bytes;
}

std::string frame_of(std::string_view content) {
  return big_endian(static_cast<std::int32_t>(content.size())).append(content);
}

std::string receive_frame(Channel& channel, std::size_t max_bytes, const CallLimits& limits) {
  Header header{};
  receive_exactly(channel, header, limits);
  std::string content(length_in(header, max_bytes), '\0');
  receive_exactly(channel, content, limits);
  return content;
}

std::unique_ptr<Channel> framed(std::unique_ptr<Channel> inner, std::size_t max_frame_bytes) {
  return std::make_unique<FramedChannel>(std::move(inner), max_frame_bytes);
}

}  // namespace hivelink::thrift
