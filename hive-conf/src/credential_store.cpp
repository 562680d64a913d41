#include "credential_store.hpp"

#include <fmt/core.h>
#include <openssl/evp.h>

#include <algorithm>
#include <array>
#include <memory>
#include <vector>

#include "hivelink/detail/java_data.hpp"
#include "hivelink/detail/text.hpp"
#include "hivelink/error.hpp"

namespace hivelink::conf {
namespace {

using detail::ByteReader;

/// Walks one object of Java's serialization format, as data, and collects its byte arrays. It knows just what the
/// two objects of a secret entry use: classes whose fields are all strings or byte arrays.
class SerializedObject {
 public:
  explicit SerializedObject(ByteReader& in) : in_(in) {
    if (in_.number(4) != 0xACED0005 || in_.number(1) != object) in_.fail();
    for (auto fields = read_class(); fields > 0; --fields) read_leaf();
  }

  [[nodiscard]] std::string_view array(std::size_t index) const {
    if (index >= arrays_.size()) in_.fail();
    return arrays_[index];
  }

 private:
  enum Tag { null = 0x70, reference, class_description, object, string, array_tag, end_of_block = 0x78 };

  /// Returns the number of fields, those of superclasses included.
  std::size_t read_class() {
    std::size_t fields = 0;
    auto tag = in_.number(1);
    for (; tag == class_description; tag = in_.number(1)) {
      in_.counted(2);  // The name,
      in_.bytes(9);    // the version and the flags.
      for (auto count = in_.number(2); count > 0; --count, ++fields) {
        in_.bytes(1);  // The field's kind, its name and the name of its type.
        in_.counted(2);
        skip_text(in_.number(1));
      }
      if (in_.number(1) != end_of_block) in_.fail();
    }
    skip_text(tag);
    return fields;
  }

  void skip_text(std::uint64_t tag) {
    switch (tag) {
      case null: break;
      case reference: in_.bytes(4); break;
      case string: in_.counted(2); break;
      default: in_.fail();
    }
  }

  void read_leaf() {
    const auto tag = in_.number(1);
    if (tag != array_tag) return skip_text(tag);
    read_class();
    arrays_.push_back(in_.counted(4));
  }

  ByteReader& in_;
  std::vector<std::string_view> arrays_;
};

const unsigned char* as_bytes(std::string_view text) { return reinterpret_cast<const unsigned char*>(text.data()); }

/// The key and vector of Java's PBEWithMD5AndTripleDES: each half of the salt is hashed with the password, repeatedly.
std::string derive_key(std::string salt, std::uint64_t iterations, std::string_view password) {
  if (salt.substr(0, 4) == salt.substr(4)) std::rotate(salt.begin(), salt.begin() + 3, salt.begin() + 4);
  const std::unique_ptr<EVP_MD, void (*)(EVP_MD*)> md5(EVP_MD_fetch(nullptr, "MD5", nullptr), EVP_MD_free);
  std::string derived;
  for (auto state : {salt.substr(0, 4), salt.substr(4)}) {
    for (std::uint64_t i = 0; i < iterations; ++i) {
      std::array<unsigned char, 16> digest{};
      state += password;
      if (!md5 || EVP_Digest(state.data(), state.size(), digest.data(), nullptr, md5.get(), nullptr) != 1) {
        throw ConfigError("a JCEKS credential store needs MD5, which this system's OpenSSL does not offer");
      }
      state.assign(digest.begin(), digest.end());
    }
    derived += state;
  }
  return derived;
}

std::string unseal(const SerializedObject& sealed, std::string_view password, const std::string& what) {
  constexpr std::uint64_t max_iterations = 5'000'000;  // Java's own limit.
  ByteReader parameters(sealed.array(0), what);        // DER: SEQUENCE { OCTET STRING salt, INTEGER iterations }
  parameters.bytes(3);
  const std::string salt(parameters.counted(1));
  parameters.bytes(1);
  const auto iterations = parameters.number(parameters.number(1));
  if (salt.size() != 8 || iterations == 0 || iterations > max_iterations) parameters.fail();

  const auto key = derive_key(salt, iterations, password);
  const auto encrypted = sealed.array(1);
  const std::unique_ptr<EVP_CIPHER_CTX, void (*)(EVP_CIPHER_CTX*)> cipher(EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free);
  std::vector<unsigned char> clear(encrypted.size() + EVP_MAX_BLOCK_LENGTH);
  int length = 0;
  int rest = 0;
  if (EVP_DecryptInit(cipher.get(), EVP_des_ede3_cbc(), as_bytes(key), as_bytes(key) + 24) != 1 ||
      EVP_DecryptUpdate(cipher.get(), clear.data(), &length, as_bytes(encrypted), static_cast<int>(encrypted.size())) !=
          1 ||
      EVP_DecryptFinal(cipher.get(), clear.data() + length, &rest) != 1) {
    parameters.fail();
  }
  const std::string serialized(clear.begin(), clear.begin() + length + rest);
  ByteReader key_reader(serialized, what);
  return std::string(SerializedObject(key_reader).array(0));
}

}  // namespace

std::optional<std::string> read_credential(const std::filesystem::path& store, std::string_view password,
                                           std::string_view alias) {
  constexpr std::uint64_t secret_entry = 3;
  const auto file = detail::read_config_file(store, "the credential store");
  const auto what = fmt::format("the credential store {}", store.string());
  ByteReader in(file, what);
  if (in.number(8) != 0xCECECECE00000002) in.fail();
  if (!detail::key_store_password_matches(file, password)) {
    throw ConfigError(fmt::format("the password of {} is wrong, or the file is damaged", what),
                      "set HADOOP_CREDSTORE_PASSWORD");
  }
  for (auto entries = in.number(4); entries > 0; --entries) {
    if (in.number(4) != secret_entry) throw ConfigError(what + " holds keys or certificates, not Hadoop credentials");
    const auto name = in.counted(2);
    in.bytes(8);  // When it was made.
    const SerializedObject sealed(in);
    if (name == detail::to_lower(alias)) return unseal(sealed, password, what);
  }
  return std::nullopt;
}

}  // namespace hivelink::conf
