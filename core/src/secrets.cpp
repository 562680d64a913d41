#include "hivelink/secrets.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

#include "hivelink/detail/text.hpp"
#include "hivelink/detail/text_buffer.hpp"

namespace hivelink {
namespace {

using detail::is_ascii_letter;
using detail::is_digit;
constexpr auto npos = std::string_view::npos;

// Matched against a key's letters and digits in lower case, so `api-key`, `API_KEY` and `apiKey` are all one.
constexpr auto secret_words = std::to_array<std::string_view>(
    {"password",         "passwd",      "passphrase", "secret",     "token",      "credential",
     "jaasconfig",       "apikey",      "accesskey",  "accountkey", "privatekey", "sharedkey",
     "encryptionkey",    "keystorekey", "servicekey", "authparams", "userinfo",   "authorization",
     "connectionstring", "fsazuresas",  "signature",  "cookie"});
// Too short to be looked for inside a word.
constexpr auto secret_endings = std::to_array<std::string_view>({"pwd", "pass", "sig", "sas", "auth"});
// A key that ends like this says how or where a secret is kept, not what it is.
constexpr auto harmless_endings = std::to_array<std::string_view>(
    {"provider", "providerpath", "source", "enabled", "class", "file", "files", "location", "tokenizer", "lifetime",
     "interval", "timeout", "endpointurl", "tokensignature", "type", "mechanism"});

// A bit for each letter that a word has. A key that lacks one of them need not be searched for the word.
constexpr std::uint32_t letters_of(std::string_view word) {
  std::uint32_t bits = 0;
  for (const char c : word) bits |= is_digit(c) ? 0 : 1U << (c - 'a');
  return bits;
}

constexpr auto secret_word_letters = [] {
  std::array<std::uint32_t, secret_words.size()> bits{};
  std::ranges::transform(secret_words, bits.begin(), letters_of);
  return bits;
}();

bool has_secret_word(std::string_view letters) {
  const std::uint32_t present = letters_of(letters);
  for (std::size_t i = 0; i < secret_words.size(); ++i) {
    if ((secret_word_letters[i] & ~present) == 0 && letters.find(secret_words[i]) != npos) return true;
  }
  return false;
}

bool is_name_character(char c) { return is_ascii_letter(c) || is_digit(c) || c == '_' || c == '-' || c == '.'; }

bool names_secret(std::string_view key) {
  // Azure's keys end in the account's name, which may be any word.
  if (key.find("azure.account.key") != npos) return true;
  detail::TextBuffer buffer;
  std::string_view last_word = key;
  for (const char& c : key) {
    if (is_ascii_letter(c) || is_digit(c)) buffer += detail::ascii_lower(c);
    if (c == '.' || c == '_' || c == '-') last_word = {&c + 1, key.data() + key.size()};
  }
  const std::string_view letters = buffer.view();
  const auto ends_in = [&](std::string_view ending) { return detail::iequals(last_word, ending); };
  return (has_secret_word(letters) || std::ranges::any_of(secret_endings, ends_in)) &&
         std::ranges::none_of(harmless_endings, [&](auto ending) { return letters.ends_with(ending); });
}

struct Range {
  std::size_t begin = 0;
  std::size_t end = 0;
};

// The password of `scheme://user:password@host`, for the colon of `://` at `colon`. People leave `@` and `/`
// unescaped in passwords, so it reaches to the last `@` before the path.
Range url_password(std::string_view text, std::size_t colon) {
  const std::size_t start = colon + 3;
  std::size_t end = start;
  while (end < text.size() && std::string_view(" \t\n'\"").find(text[end]) == npos && text.substr(end, 3) != "://") {
    ++end;
  }
  const std::string_view rest = text.substr(start, end - start);
  const std::size_t separator = rest.find_first_of(":/?;");
  if (separator == npos || rest[separator] != ':') return {};
  const std::size_t after_port = rest.find_first_not_of("0123456789", separator + 1);
  const bool is_port =
      after_port > separator + 1 && (after_port == npos || std::string_view("/?;,").find(rest[after_port]) != npos);
  const std::size_t first_at = rest.find('@', separator);
  if (is_port || first_at == npos) return {};
  return {start + separator + 1, start + rest.substr(0, rest.find_first_of("/?", first_at)).rfind('@')};
}

// The password of Oracle's `jdbc:oracle:thin:user/password@host`, for the colon after the driver's name.
Range oracle_password(std::string_view text, std::size_t colon) {
  const std::string_view before = text.substr(0, colon);
  if (!before.ends_with("oracle:thin") && !before.ends_with("oracle:oci")) return {};
  const std::size_t slash = text.find_first_of("/@ :", colon + 1);
  if (slash == npos || text[slash] != '/') return {};
  const std::size_t at = text.find_first_of("@ ", slash);
  return at != npos && text[at] == '@' ? Range{slash + 1, at} : Range{};
}

// The value of `password=x`, `'password' = 'x'` or `"password": "x"`, for the `=` or `:` at `sign`.
Range pair_value(std::string_view text, std::size_t sign) {
  const auto is_quote = [](char c) { return c == '\'' || c == '"'; };
  std::size_t key_end = sign;
  while (key_end > 0 && text[key_end - 1] == ' ') --key_end;
  const bool quoted_key = key_end > 0 && is_quote(text[key_end - 1]);
  if (text[sign] == ':' && !quoted_key) return {};
  if (quoted_key) --key_end;
  std::size_t key_begin = key_end;
  while (key_begin > 0 && is_name_character(text[key_begin - 1])) --key_begin;
  if (!names_secret(text.substr(key_begin, key_end - key_begin))) return {};

  const std::size_t begin = text.find_first_not_of(' ', sign + 1);
  if (begin == npos) return {};
  if (!is_quote(text[begin]) && text[begin] != '{') {
    return {begin, std::min(text.find_first_of("&; \t\n'\"", begin), text.size())};
  }
  const char closing = text[begin] == '{' ? '}' : text[begin];
  std::size_t end = begin + 1;
  while (end < text.size() && (text[end] != closing || text.substr(end + 1).starts_with(closing))) {
    end += text[end] == closing || text[end] == '\\' ? 2 : 1;
  }
  return {begin + 1, std::min(end, text.size())};
}

Range secret_at(std::string_view text, std::size_t sign) {
  if (text.substr(sign, 3) == "://") return url_password(text, sign);
  const Range oracle = oracle_password(text, sign);
  return oracle.end != 0 ? oracle : pair_value(text, sign);
}

}  // namespace

std::string mask_text(std::string_view text) {
  std::string out;
  std::size_t copied = 0;
  for (std::size_t sign = text.find_first_of("=:"); sign != npos;
       sign = text.find_first_of("=:", std::max(sign + 1, copied))) {
    const Range secret = secret_at(text, sign);
    if (secret.begin >= secret.end) continue;
    out.append(text.substr(copied, secret.begin - copied)).append(secret_mask);
    copied = secret.end;
  }
  return out.append(text.substr(copied));
}

std::string mask_value(std::string_view key, std::string_view value) {
  return !value.empty() && names_secret(key) ? std::string(secret_mask) : mask_text(value);
}

bool is_secret(std::string_view key, std::string_view value) {
  // Most values have no sign after which `mask_text` would look.
  if (value.find('=') == npos && value.find(':') == npos && !names_secret(key)) return false;
  return mask_value(key, value) != value;
}

Diagnostic masked(Diagnostic diagnostic) {
  diagnostic.message = mask_text(diagnostic.message);
  diagnostic.hint = mask_text(diagnostic.hint);
  if (auto& at = diagnostic.location) {
    const auto shifted = [&](std::size_t offset) { return mask_text(at->excerpt.substr(0, offset)).size(); };
    const std::size_t end = shifted(at->excerpt_offset + at->excerpt_length);
    at->excerpt_offset = std::min(shifted(at->excerpt_offset), end);
    at->excerpt_length = end - at->excerpt_offset;
    at->excerpt = mask_text(at->excerpt);
  }
  return diagnostic;
}

}  // namespace hivelink
