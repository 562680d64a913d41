// The SASL and HTTP layers against peers that no real server would be.

#include <gtest/gtest.h>

#include <random>

#include "hivelink/thrift_metastore.hpp"
#include "security/scripted_channel.hpp"
#include "support/errors.hpp"
#include "transport/cyrus.hpp"
#include "transport/http.hpp"

namespace hivelink::test {
namespace {

using namespace thrift;
using Cases = std::vector<std::pair<std::string, std::string>>;

constexpr std::size_t max_bytes = 1000;

std::string sasl_message(char status, std::string_view payload) { return status + frame_of(payload); }

class Layers : public ::testing::Test {
 protected:
  std::unique_ptr<Channel> peer(const std::string& script) {
    return std::make_unique<ScriptedChannel>(script, piece, sent);
  }

  std::unique_ptr<Channel> sasl(const std::string& script,
                                std::unique_ptr<Mechanism> mechanism = plain_mechanism("ann", "hunter2")) {
    return authenticate(peer(script), std::move(mechanism), max_bytes, {});
  }

  std::unique_ptr<Channel> http(const std::string& script) {
    return over_http(peer(script), {"http", "::1", 80},
                     {.user = "ann", .max_message_bytes = max_bytes, .http_headers = {{"X-A", "b"}}});
  }

  static std::string call(Channel& channel, std::size_t reply_bytes) {
    channel.send("request", {});
    std::string reply(reply_bytes, '\0');
    receive_exactly(channel, reply, {});
    return reply;
  }

  std::size_t piece = 3;
  std::string sent;
};

TEST_F(Layers, SaslFramesReadBackHoweverTheyAreCut) {
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    std::string script = sasl_message(5, "");
    std::string reply;
    for (auto frames = 1 + random() % 4; frames > 0; --frames) {
      const std::string content(1 + random() % max_bytes, static_cast<char>(random()));
      script += frame_of(content);
      reply += content;
    }
    piece = 1 + random() % 2000;
    ASSERT_EQ(call(*sasl(script), reply.size()), reply);
  }
}

TEST_F(Layers, SaslRefusesNonsense) {
  for (const auto& [script, expected] : Cases{
           {"", "may not use SASL"},
           {"HTTP/1.1 400", "speaks HTTP"},
           {"\x15\x03\x03\x01", "speaks TLS"},
           {"SSH-2.0", "does not speak SASL"},
           {"\x02\x7F\xFF\xFF\xFF", "larger than 65536 bytes"},
           {sasl_message(2, "more"), "does not end"},
           {sasl_message(3, "Unsupported mechanism type PLAIN"), "HiveServer2"},
           {sasl_message(3, "hunter2 is wrong"), "the server refused the user ann: ******"},
           {sasl_message(5, "") + big_endian(max_bytes + 1), "larger than 1000 bytes"},
           {sasl_message(5, "") + big_endian(-1), "not a frame"},
       }) {
    EXPECT_ERROR(call(*sasl(script), 1), Error, expected);
  }
}

TEST_F(Layers, ThePeerMustProveThatItKnowsTheToken) {
  const auto token = [](Protection protection) { return token_mechanism({"id", "secret"}, std::vector{protection}); };
  const std::string challenge = R"(realm="default",nonce="abcdefgh",qop="auth",charset=utf-8,algorithm=md5-sess)";
  for (const auto& script :
       {sasl_message(5, ""), sasl_message(5, challenge), sasl_message(2, challenge) + sasl_message(5, ""),
        sasl_message(2, challenge) + sasl_message(5, "rspauth=" + std::string(32, '0'))}) {
    EXPECT_THROW(sasl(script, token(Protection::authentication)), AuthenticationError);
  }
  EXPECT_ERROR(sasl(sasl_message(2, challenge), token(Protection::privacy)), AuthenticationError,
               "hadoop.rpc.protection");
}

TEST_F(Layers, HttpReadsEachKindOfBody) {
  const std::string ok = "HTTP/1.1 200 OK\r\n";
  for (const std::size_t bytes : {1, 7, 4096}) {
    piece = bytes;
    for (const auto& [script, reusable] : std::vector<std::pair<std::string, bool>>{
             {ok + "Content-Length: 5\r\n\r\nreply", true},
             {ok + "Transfer-Encoding: chunked\r\n\r\n2\r\nre\r\n3\r\nply\r\n0\r\n\r\n", true},
             {ok + "Connection: close\r\nContent-Length: 5\r\n\r\nreply", false},
             {ok + "\r\nreply", false}}) {
      const auto channel = http(script);
      EXPECT_EQ(call(*channel, 5), "reply") << script;
      EXPECT_EQ(channel->is_reusable(), reusable) << script;
    }
  }
  EXPECT_TRUE(sent.starts_with("POST /metastore HTTP/1.1\r\nX-A: b\r\nHost: [::1]:80\r\n")) << sent;
  EXPECT_TRUE(sent.ends_with("x-actor-username: ann\r\nContent-Length: 7\r\n\r\nrequest")) << sent;
}

TEST_F(Layers, HttpRefusesNonsense) {
  const std::string ok = "HTTP/1.1 200 OK\r\n";
  piece = 4096;
  for (const auto& [script, expected] : Cases{
           {"SSH-2.0", "does not speak HTTP"},
           {"HTTP/9 x\r\n\r\n", "damaged"},
           {"HTTP/1.1 502 Bad Gateway\r\n\r\n", "status 502"},
           {"HTTP/1.1 302 Found\r\nLocation: /login\r\n\r\n", "status 302"},
           {ok + "Content-Length: 2\r\n\r\nre", "ends before the reply does"},
           {ok + "Content-Length: 5\r\n\r\nre", "closed"},
           {ok + "Content-Length: 99999999999\r\n\r\n", "larger than 1000 bytes"},
           {ok + "Transfer-Encoding: chunked\r\n\r\nFFFFFFF\r\n", "larger than 1000 bytes"},
           {ok + "Transfer-Encoding: chunked\r\n\r\n1;" + std::string(200'000, 'x'), "endless line"},
           {ok + "\r\n" + std::string(2000, 'x'), "larger than 1000 bytes"},
       }) {
    EXPECT_ERROR(call(*http(script), 5), ConnectionError, expected);
  }
}

TEST(Settings, ThatCannotBeHonouredAreRefusedBeforeConnecting) {
  const std::vector<Endpoint> endpoints{{"thrift", "127.0.0.1", 1}};
  for (const auto& [settings, expected] : std::vector<std::pair<ClientSettings, std::string>>{
           {{.endpoints = endpoints, .user = "ann\r\nX-Admin: 1", .http = true}, "line break"},
           {{.endpoints = endpoints, .http = true, .http_path = "a HTTP/1.0"}, "HTTP path"},
           {{.endpoints = endpoints, .http = true, .http_headers = {{"content-length", "1"}}}, "cannot be set"},
           {{.endpoints = endpoints, .http = true, .authentication = Authentication::kerberos}, "cannot carry it"},
           {{.endpoints = endpoints, .authentication = Authentication::jwt, .bearer_token = "t"}, "needs HTTP mode"},
           {{.endpoints = endpoints, .proxy_user = "ann"}, "needs Kerberos"}}) {
    EXPECT_ERROR(open_thrift_metastore(settings), ConfigError, expected);
  }
}

}  // namespace
}  // namespace hivelink::test
