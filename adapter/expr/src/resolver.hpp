#pragma once

#include <vector>

#include "call.hpp"
#include "hivelink/detail/expression.hpp"
#include "syntax.hpp"

namespace hivelink::detail::expr {

/// Says which column a name starts with.
class Scope {
 public:
  struct Found {
    DataType type;
    /// How many parts of the name it took; the others are fields.
    std::size_t parts = 1;
    /// The whole name as a view's expanded text has it.
    std::vector<std::string> full_name;
  };

  virtual ~Scope() = default;
  /// @throws InvalidArgument
  [[nodiscard]] virtual Found find(const Node& name) const = 0;
};

struct Environment {
  const Source& source;
  const Scope& scope;
  NameResolver& names;
  Setting setting;
};

/// Indexed by NodeId.
using ResolvedNodes = ShortList<Resolved, 8>;

/// Checks every node and infers its type.
[[nodiscard]] ResolvedNodes resolve(const Expression& tree, const Environment& environment);

/// The type of a field, which may be NULL if its row may.
/// @throws InvalidArgument
[[nodiscard]] DataType field_type(const DataType& row, const std::string& name, const Source& source, Span span);

/// The type that Flink stores for a column with this value.
/// @throws InvalidArgument if it is not known, or cannot be stored.
[[nodiscard]] DataType column_type(const Resolved& result, Purpose purpose, const Source& source, Span span);

}  // namespace hivelink::detail::expr
