#include "from_clause.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "hivelink/limits.hpp"
#include "printer.hpp"

namespace hivelink::detail::expr {
namespace {

// Looking up a bare name tries each table.
constexpr std::size_t most_tables = 1000;

// To a query, event time always has milliseconds.
DataType type_in_queries(const Table& table, const Column& column) {
  if (!table.watermark || table.watermark->column != column.name) return column.type;
  const DataType type = column.type.kind() == TypeKind::timestamp ? DataType::timestamp(3) : DataType::timestamp_ltz(3);
  return type.with_nullable(column.type.nullable());
}

}  // namespace

void FromClause::fail(Span span, std::string message, std::string hint) const {
  throw InvalidArgument(std::move(message), std::move(hint), source_.locate(span));
}

const std::string& FromClause::name_of(const Match& match) const {
  return relations_[match.relation].columns[match.column].name;
}

DataType FromClause::type_of(const Match& match) const {
  const Relation& relation = relations_[match.relation];
  const DataType& type = relation.columns[match.column].type;
  return type.with_nullable(type.nullable() || relation.outer);
}

DataType FromClause::type_of(const Visible& column) const {
  return column.merged ? *column.merged : type_of(column.match);
}

void FromClause::add(const FromItem& item, const NameResolver::FoundTable& table) {
  if (relations_.size() == most_tables) {
    throw LimitExceeded(fmt::format("a view can read at most {} tables", most_tables), "", source_.locate(item.span));
  }
  const std::vector<Column>& columns = table.table.columns;
  Relation relation{.name = item.alias.empty() ? table.full_name : std::vector{item.alias}};
  // Flink finds a table by the name that the query gives it, even if the catalog folds that name.
  if (item.alias.empty()) relation.name.back() = item.name.back();
  if (find_relation(std::span(relation.name).last(1), 0)) {
    fail(item.span, fmt::format("two tables are named {} here", quote_identifier(relation.name.back())),
         "give one an alias");
  }
  if (!item.column_aliases.empty() && item.column_aliases.size() != columns.size()) {
    fail(item.span,
         fmt::format("this table has {} columns, but its alias names {}", columns.size(), item.column_aliases.size()));
  }
  if (item.join == Join::comma) {
    group_relation_ = relations_.size();
    group_column_ = visible_.size();
  }
  last_column_ = visible_.size();
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const std::string& name = item.column_aliases.empty() ? columns[i].name : item.column_aliases[i];
    if (!relation.index.emplace(name, i).second)
      fail(item.span, fmt::format("two columns are named {}", quote_identifier(name)));
    relation.columns.push_back({name, type_in_queries(table.table, columns[i])});
    visible_.push_back({{relations_.size(), i}});
  }
  relations_.push_back(std::move(relation));
}

std::vector<std::string> FromClause::shared_names() const {
  std::vector<std::string> names;
  for (std::size_t i = group_column_; i < last_column_; ++i) {
    const std::string& name = name_of(visible_[i].match);
    if (relations_.back().index.contains(name)) names.push_back(name);
  }
  return names;
}

void FromClause::join(const FromItem& item) {
  const std::vector<std::string> names = item.natural ? shared_names() : item.using_columns;
  const bool left_is_outer = item.join == Join::right || item.join == Join::full;
  for (std::size_t i = group_relation_; left_is_outer && i + 1 < relations_.size(); ++i) {
    relations_[i].outer = true;
    relations_[i].padded_by_right = true;
  }
  for (std::size_t i = group_column_; left_is_outer && i < last_column_; ++i) {
    if (visible_[i].merged) visible_[i].merged = visible_[i].merged->with_nullable(true);
  }
  relations_.back().outer = item.join == Join::left || item.join == Join::full;
  if (!names.empty()) merge(item, names);
}

// Each pair of USING columns becomes one, and those come first.
void FromClause::merge(const FromItem& item, const std::vector<std::string>& names) {
  std::unordered_map<std::string_view, std::size_t> left;
  for (std::size_t i = group_column_; i < last_column_; ++i) left.emplace(name_of(visible_[i].match), i);
  std::vector<bool> taken(visible_.size());
  std::vector<Visible> columns;
  for (const std::string& name : names) {
    const auto right = relations_.back().index.find(name);
    // Flink counts the columns that an earlier USING merged as two.
    const auto has_name = [&](const Relation& relation) { return relation.index.contains(name); };
    const bool in_two_tables = std::ranges::count_if(std::span(relations_).subspan(group_relation_), has_name) == 2;
    if (!in_two_tables || right == relations_.back().index.end() || taken[last_column_ + right->second]) {
      fail(item.span,
           fmt::format("each side of this join must have exactly one column {}, named once", quote_identifier(name)));
    }
    const std::size_t left_index = left.find(name)->second;
    const std::size_t right_index = last_column_ + right->second;
    const DataType a = type_of(visible_[left_index]);
    const DataType b = type_of(visible_[right_index]);
    const auto common = common_type(a, b, Rules::calcite);
    if (!common) {
      fail(item.span,
           fmt::format("{} is {} on one side of this join and {} on the other", quote_identifier(name), to_string(a),
                       to_string(b)),
           "join with ON, and a CAST");
    }
    columns.push_back({visible_[left_index].match, common->with_nullable(a.nullable() && b.nullable())});
    taken[left_index] = true;
    taken[right_index] = true;
  }
  for (std::size_t i = group_column_; i < visible_.size(); ++i) {
    if (!taken[i]) columns.push_back(visible_[i]);
  }
  visible_.resize(group_column_);
  visible_.insert(visible_.end(), columns.begin(), columns.end());
}

std::optional<std::size_t> FromClause::find_relation(std::span<const std::string> name, std::size_t first) const {
  for (std::size_t i = first; i < relations_.size(); ++i) {
    const std::span<const std::string> full = relations_[i].name;
    if (name.size() <= full.size() && std::ranges::equal(name, full.last(name.size()))) return i;
  }
  return std::nullopt;
}

FromClause::Match FromClause::find_bare(const std::string& name, Span span, Place place) const {
  const std::size_t first = place == Place::on ? group_relation_ : 0;
  std::vector<Match> matches;
  for (std::size_t i = first; i < relations_.size(); ++i) {
    if (const auto found = relations_[i].index.find(name); found != relations_[i].index.end()) {
      matches.push_back({i, found->second});
    }
  }
  if (matches.empty()) {
    std::vector<std::string> names;
    names.reserve(visible_.size());
    for (const Visible& column : visible_) names.push_back(name_of(column.match));
    fail(span, fmt::format("there is no column or table {} to use here", quote_identifier(name)), suggest(name, names));
  }
  const auto has_name = [&](const Visible& column) { return name_of(column.match) == name; };
  if (matches.size() > 1 && (place != Place::projection || std::ranges::count_if(visible_, has_name) > 1)) {
    fail(span, fmt::format("more than one table has a column {}", quote_identifier(name)),
         fmt::format("write {}.{}", quote_identifier(relations_[matches[0].relation].name.back()),
                     quote_identifier(name)));
  }
  // Flink takes the left column, which is NULL in the rows that only the right table has.
  if (matches.size() > 1 && relations_[matches[0].relation].padded_by_right) {
    fail(span,
         fmt::format("after a RIGHT or FULL JOIN, Flink would read {} from the left table alone",
                     quote_identifier(name)),
         "name its table, or write COALESCE over both");
  }
  return matches.front();
}

FromClause::Match FromClause::find(std::span<const std::string> path, Span span, Place place) const {
  for (std::size_t parts = std::min<std::size_t>(path.size() - 1, 3); parts > 0; --parts) {
    const auto index = find_relation(path.first(parts), place == Place::on ? group_relation_ : 0);
    if (!index) continue;
    const Relation& relation = relations_[*index];
    if (const auto found = relation.index.find(path[parts]); found != relation.index.end()) {
      return {*index, found->second, parts + 1};
    }
    std::vector<std::string> names;
    names.reserve(relation.columns.size());
    for (const Field& column : relation.columns) names.push_back(column.name);
    fail(span, fmt::format("{} has no column {}", quote_path(path.first(parts)), quote_identifier(path[parts])),
         suggest(path[parts], names));
  }
  return find_bare(path.front(), span, place);
}

std::vector<std::string> FromClause::key_of(const Match& match, std::span<const std::string> path) const {
  std::vector<std::string> key{relations_[match.relation].name.back(), name_of(match)};
  if (path.size() > match.parts)
    key.insert(key.end(), path.begin() + static_cast<std::ptrdiff_t>(match.parts), path.end());
  return key;
}

std::vector<std::string> FromClause::key_of(const Node& name) const {
  return key_of(find(name.path, name.span, Place::projection), name.path);
}

Scope::Found FromClause::View::find(const Node& name) const {
  const Match match = from_.find(name.path, name.span, place_);
  return {from_.type_of(match), match.parts,
          name.path.size() == 1 ? from_.key_of(match, name.path) : std::vector(name.path.begin(), name.path.end())};
}

std::vector<FromClause::Output> FromClause::star(const SelectItem& item) const {
  if (relations_.empty()) fail(item.span, "`*` needs a FROM clause");
  std::vector<Output> outputs;
  if (item.qualifier.empty()) {
    for (const Visible& column : visible_)
      outputs.push_back({name_of(column.match), type_of(column), key_of(column.match, {})});
  } else if (const auto index = find_relation(item.qualifier, 0)) {
    for (Match match{*index}; match.column < relations_[*index].columns.size(); ++match.column) {
      outputs.push_back({name_of(match), type_of(match), key_of(match, {})});
    }
  } else {
    const Match match = find(item.qualifier, item.span, Place::filter);
    DataType row = type_of(match);
    for (std::size_t i = match.parts; i < item.qualifier.size(); ++i)
      row = field_type(row, item.qualifier[i], source_, item.span);
    if (row.kind() != TypeKind::row)
      fail(item.span, fmt::format("{} is neither a table nor a ROW", quote_path(item.qualifier)));
    for (const Field& field : row.fields()) {
      outputs.push_back({field.name, field.type.with_nullable(field.type.nullable() || row.nullable()),
                         key_of(match, item.qualifier)});
      outputs.back().key.push_back(field.name);
    }
  }
  return outputs;
}

}  // namespace hivelink::detail::expr
