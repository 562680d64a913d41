#pragma once

#include <string>
#include <string_view>

#include "transport/channel.hpp"

namespace hivelink::test {

/// A peer that answers with `script`, at most `piece` bytes at a time, and then hangs up.
class ScriptedChannel final : public thrift::Channel {
 public:
  ScriptedChannel(std::string script, std::size_t piece, std::string& sent)
      : script_(std::move(script)), piece_(piece), sent_(sent) {}

  void send(std::string_view message, const CallLimits& /*limits*/) override { sent_ += message; }

  std::size_t receive(std::span<char> buffer, const CallLimits& /*limits*/) override {
    if (unread_.empty()) throw thrift::ChannelError(thrift::Fault::closed, "the peer closed the connection");
    return thrift::take_into(buffer.first(std::min(buffer.size(), piece_)), unread_);
  }

  bool is_reusable() override { return true; }

 private:
  std::string script_;
  std::string_view unread_ = script_;
  std::size_t piece_;
  std::string& sent_;
};

}  // namespace hivelink::test
