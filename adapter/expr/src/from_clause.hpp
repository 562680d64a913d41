#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "query.hpp"
#include "resolver.hpp"

namespace hivelink::detail::expr {

/// The tables of a query, and what its names stand for. Tables are added in the order of the FROM clause.
class FromClause {
 public:
  struct Output {
    std::string name;
    DataType type;
    std::vector<std::string> key;  ///< See `key_of`.
  };

  /// Where a name is used decides what it may stand for.
  enum class Place {
    on,         ///< Sees the tables since the last comma.
    filter,     ///< Sees every table.
    projection  ///< Also takes the bare name of a USING column, for that of the left table.
  };

  class View final : public Scope {
   public:
    View(const FromClause& from, Place place) : from_(from), place_(place) {}
    [[nodiscard]] Found find(const Node& name) const override;

   private:
    const FromClause& from_;
    Place place_;
  };

  explicit FromClause(const Source& source) : source_(source) {}

  /// After this the table's ON condition can be resolved.
  void add(const FromItem& item, const NameResolver::FoundTable& table);
  /// Applies the join of the table added last: its USING columns, and the NULLs of an outer join.
  void join(const FromItem& item);

  /// What `qualifier.*` stands for, or a bare `*`.
  [[nodiscard]] std::vector<Output> star(const SelectItem& item) const;
  /// The table's alias, the column and any fields: the same however a name is qualified.
  [[nodiscard]] std::vector<std::string> key_of(const Node& name) const;

 private:
  struct Relation {
    std::vector<std::string> name;  // The alias alone, if there is one.
    std::vector<Field> columns;
    std::unordered_map<std::string, std::size_t> index;
    bool outer = false;            // An outer join may fill its columns with NULL,
    bool padded_by_right = false;  // and that join is a RIGHT or FULL one of a later table.
  };

  struct Match {
    std::size_t relation = 0;
    std::size_t column = 0;
    std::size_t parts = 1;
  };

  // A column of `*`. USING merges two into one, whose type is then its own.
  struct Visible {
    Match match;
    std::optional<DataType> merged;
  };

  [[noreturn]] void fail(Span span, std::string message, std::string hint = {}) const;
  [[nodiscard]] const std::string& name_of(const Match& match) const;
  [[nodiscard]] DataType type_of(const Match& match) const;
  [[nodiscard]] DataType type_of(const Visible& column) const;
  [[nodiscard]] std::optional<std::size_t> find_relation(std::span<const std::string> name, std::size_t first) const;
  [[nodiscard]] Match find_bare(const std::string& name, Span span, Place place) const;
  [[nodiscard]] Match find(std::span<const std::string> path, Span span, Place place) const;
  [[nodiscard]] std::vector<std::string> key_of(const Match& match, std::span<const std::string> path) const;
  [[nodiscard]] std::vector<std::string> shared_names() const;
  void merge(const FromItem& item, const std::vector<std::string>& names);

  const Source& source_;
  std::vector<Relation> relations_;
  std::vector<Visible> visible_;
  std::size_t group_relation_ = 0;  // The first table since the last comma,
  std::size_t group_column_ = 0;    // and its first entry in `visible_`.
  std::size_t last_column_ = 0;     // The first entry of the table added last.
};

}  // namespace hivelink::detail::expr
