#pragma once

#include <memory>
#include <string_view>

namespace hivelink::thrift {

/// Takes over an object of a C library, and the function that frees it.
template <typename Object, typename Result>
[[nodiscard]] auto owned(Object* object, Result (*free)(Object*)) {
  return std::unique_ptr<Object, Result (*)(Object*)>(object, free);
}

[[nodiscard]] inline const unsigned char* unsigned_bytes(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

}  // namespace hivelink::thrift
