#pragma once

#include "hivelink/data_type.hpp"
#include "hivelink/detail/text_buffer.hpp"

namespace hivelink::detail {

/// Appends what `to_string` gives.
void append_type(TextBuffer& out, const DataType& type, TypeStyle style);

}  // namespace hivelink::detail
