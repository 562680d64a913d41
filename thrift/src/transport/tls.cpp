#include "transport/tls.hpp"

#include <fmt/core.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <array>

#include "transport/c_api.hpp"
#include "transport/trust_store.hpp"

namespace hivelink::thrift {
namespace {

constexpr const char* not_tls_hint = "the peer may not speak TLS: hive.metastore.use.SSL must be as on the server";

std::string last_reason() {
  const char* reason = ERR_reason_error_string(ERR_peek_last_error());
  return reason != nullptr ? reason : "unknown error";
}

/// OpenSSL works on memory here, so that all waiting, with its deadlines, stays in the inner channel.
class TlsChannel final : public Channel {
 public:
  TlsChannel(SSL_CTX* context, std::unique_ptr<Channel> inner)
      : inner_(std::move(inner)), ssl_(SSL_new(context), SSL_free) {
    if (!ssl_) throw std::bad_alloc();
    SSL_set_bio(ssl_.get(), BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
  }

  void handshake(std::string host, const CallLimits& limits) {
    if (host.ends_with('.')) host.pop_back();
    if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(ssl_.get()), host.c_str()) != 1) {
      // With an empty name OpenSSL would check none.
      if (host.empty() || SSL_set1_host(ssl_.get(), host.c_str()) != 1) throw ConfigError("the host name is invalid");
      SSL_set_tlsext_host_name(ssl_.get(), host.c_str());
    }
    try {
      drive([&] { return SSL_connect(ssl_.get()); }, limits);
    } catch (const ChannelError& error) {
      refuse_certificate(host);
      const bool is_other_protocol = error.fault() == Fault::nonsense;
      throw ChannelError(is_other_protocol ? Fault::wrong_peer : error.fault(),
                         fmt::format("the TLS handshake failed: {}", error.what()), not_tls_hint);
    }
  }

  void send(std::string_view message, const CallLimits& limits) override {
    std::size_t count = 0;
    drive([&] { return SSL_write_ex(ssl_.get(), message.data(), message.size(), &count); }, limits);
  }

  std::size_t receive(std::span<char> buffer, const CallLimits& limits) override {
    std::size_t count = 0;
    drive([&] { return SSL_read_ex(ssl_.get(), buffer.data(), buffer.size(), &count); }, limits);
    return count;
  }

  bool is_reusable() override {
    return SSL_has_pending(ssl_.get()) == 0 && BIO_ctrl_pending(SSL_get_rbio(ssl_.get())) == 0 && inner_->is_reusable();
  }

 private:
  template <typename Operation>
  void drive(Operation operation, const CallLimits& limits) {
    for (;;) {
      ERR_clear_error();
      const int status = SSL_get_error(ssl_.get(), operation());
      if (status == SSL_ERROR_ZERO_RETURN) throw ChannelError(Fault::closed, "the peer closed the connection");
      if (status != SSL_ERROR_NONE && status != SSL_ERROR_WANT_READ) {
        throw ChannelError(Fault::nonsense, "TLS: " + last_reason());
      }
      flush(limits);
      if (status == SSL_ERROR_NONE) return;
      const std::size_t count = inner_->receive(incoming_, limits);
      BIO_write(SSL_get_rbio(ssl_.get()), incoming_.data(), static_cast<int>(count));
    }
  }

  void flush(const CallLimits& limits) {
    BIO* outgoing = SSL_get_wbio(ssl_.get());
    char* data = nullptr;
    const auto count = static_cast<std::size_t>(BIO_get_mem_data(outgoing, &data));
    if (count == 0) return;
    inner_->send({data, count}, limits);
    static_cast<void>(BIO_reset(outgoing));
  }

  void refuse_certificate(const std::string& host) const {
    const long verdict = SSL_get_verify_result(ssl_.get());
    if (verdict == X509_V_OK) return;
    if (verdict == X509_V_ERR_HOSTNAME_MISMATCH || verdict == X509_V_ERR_IP_ADDRESS_MISMATCH) {
      throw AuthenticationError(fmt::format("the server's certificate is not for {}", host),
                                "in hive.metastore.uris, use a host name that the certificate lists");
    }
    throw AuthenticationError(
        fmt::format("the server's certificate is not trusted: {}", X509_verify_cert_error_string(verdict)),
        "hive.metastore.truststore.path must hold the server's current certificate or that of its issuer");
  }

  std::unique_ptr<Channel> inner_;
  std::unique_ptr<SSL, void (*)(SSL*)> ssl_;
  std::array<char, std::size_t{32} << 10> incoming_{};
};

}  // namespace

TlsClient::TlsClient(const ClientSettings& settings) : context_(SSL_CTX_new(TLS_client_method()), SSL_CTX_free) {
  if (!context_) throw ConfigError("cannot set up TLS: " + last_reason());
  SSL_CTX_set_min_proto_version(context_.get(), TLS1_2_VERSION);
  SSL_CTX_set_verify(context_.get(), SSL_VERIFY_PEER, nullptr);
  SSL_CTX_set_options(context_.get(), SSL_OP_NO_RENEGOTIATION);
  if (settings.truststore_path.empty()) {
    SSL_CTX_set_default_verify_paths(context_.get());
    return;
  }
  X509_STORE* store = SSL_CTX_get_cert_store(context_.get());
  // Java trusts every certificate of the store, whether or not it is a root.
  X509_STORE_set_flags(store, X509_V_FLAG_PARTIAL_CHAIN);
  for (const auto& der : read_trust_store(settings.truststore_path, settings.truststore_password)) {
    const auto* bytes = unsigned_bytes(der);
    const auto certificate = owned(d2i_X509(nullptr, &bytes, static_cast<long>(der.size())), X509_free);
    if (!certificate || X509_STORE_add_cert(store, certificate.get()) != 1) {
      throw ConfigError(fmt::format("the trust store {} holds a damaged certificate", settings.truststore_path));
    }
  }
}

std::unique_ptr<Channel> TlsClient::secure(std::unique_ptr<Channel> inner, const std::string& host,
                                           const CallLimits& limits) const {
  auto channel = std::make_unique<TlsChannel>(context_.get(), std::move(inner));
  channel->handshake(host, limits);
  return channel;
}

}  // namespace hivelink::thrift
