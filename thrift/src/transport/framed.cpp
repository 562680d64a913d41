#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/endian/conversion.hpp>

#include "transport/channel.hpp"

namespace hivelink::thrift {
namespace {

class FramedChannel final : public Channel {
 public:
  FramedChannel(std::unique_ptr<Channel> inner, std::size_t max_frame_bytes)
      : inner_(std::move(inner)), max_frame_bytes_(max_frame_bytes) {}

  void send(std::string_view message, const CallLimits& limits) override {
    std::string frame(4, '\0');
    boost::endian::store_big_u32(reinterpret_cast<unsigned char*>(frame.data()),
                                 static_cast<std::uint32_t>(message.size()));
    inner_->send(frame.append(message), limits);
  }

  std::size_t receive(std::span<char> buffer, const CallLimits& limits) override {
    if (unread_ == 0) unread_ = receive_length(limits);
    const std::size_t count = inner_->receive(buffer.first(std::min(buffer.size(), unread_)), limits);
    unread_ -= count;
    return count;
  }

  bool is_reusable() override { return unread_ == 0 && inner_->is_reusable(); }

 private:
  std::size_t receive_length(const CallLimits& limits) {
    std::array<char, 4> header{};
    receive_exactly(*inner_, header, limits);
    if (!answered_) refuse_known_stranger({header.data(), header.size()});
    answered_ = true;
    const std::int32_t length = boost::endian::load_big_s32(reinterpret_cast<unsigned char*>(header.data()));
    if (length <= 0) {
      throw ChannelError(Fault::nonsense, "the reply is not a frame",
                         "hive.metastore.thrift.framed.transport.enabled must be as on the server");
    }
    if (static_cast<std::size_t>(length) > max_frame_bytes_) {
      throw ChannelError(Fault::too_large, fmt::format("the reply is larger than {} bytes", max_frame_bytes_));
    }
    return length;
  }

  std::unique_ptr<Channel> inner_;
  std::size_t max_frame_bytes_;
  std::size_t unread_ = 0;
  bool answered_ = false;
};

}  // namespace

std::unique_ptr<Channel> framed(std::unique_ptr<Channel> inner, std::size_t max_frame_bytes) {
  return std::make_unique<FramedChannel>(std::move(inner), max_frame_bytes);
}

}  // namespace hivelink::thrift
