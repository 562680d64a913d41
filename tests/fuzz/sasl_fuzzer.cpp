// Any bytes from a peer give replies or one of our errors. The first byte picks the layer and the size of each read.
#include <array>
#include <cstdint>
#include <cstdlib>

#include "security/scripted_channel.hpp"
#include "transport/http.hpp"
#include "transport/sasl.hpp"

namespace {

using namespace hivelink;
using namespace hivelink::thrift;

constexpr std::size_t max_bytes = 4096;

/// Has several rounds and protects frames, as Kerberos does. No fuzzer would get past a real mechanism's proofs.
class ThreeRounds final : public Mechanism {
 public:
  [[nodiscard]] std::string_view name() const override { return "TEST"; }
  std::string step(std::string_view challenge) override { return std::to_string(++steps_).append(challenge); }
  [[nodiscard]] bool is_complete() const override { return steps_ >= 3; }
  [[nodiscard]] Diagnostic explain_refusal(std::string reason) const override { return {std::move(reason)}; }
  [[nodiscard]] bool protects() const override { return true; }

 private:
  int steps_ = 0;
};

std::unique_ptr<Channel> layer(int choice, std::unique_ptr<Channel> peer) {
  if (choice == 0) return authenticate(std::move(peer), plain_mechanism("ann", "secret"), max_bytes, {});
  if (choice == 1) return authenticate(std::move(peer), std::make_unique<ThreeRounds>(), max_bytes, {});
  return over_http(std::move(peer), {}, {.max_message_bytes = max_bytes});
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size == 0) return -1;
  std::string sent;
  try {
    const auto channel = layer(data[0] % 3, std::make_unique<test::ScriptedChannel>(std::string(data + 1, data + size),
                                                                                    1 + data[0] / 3, sent));
    std::array<char, 64> buffer{};
    for (std::size_t received = 0;;) {
      if (received == 0 || channel->is_reusable()) channel->send("request", {});
      const std::size_t count = channel->receive(buffer, {});
      received += count;
      if (count == 0 || count > buffer.size() || received > size) std::abort();
    }
  } catch (const Error& error) {
    static_cast<void>(render(error.diagnostic(), "error"));
  }
  return 0;
}
