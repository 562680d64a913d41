// The forms of ALTER TABLE that edit a table's definition.
#include <fmt/core.h>

#include <list>
#include <set>
#include <unordered_map>

#include "hivelink/detail/catalog_checks.hpp"
#include "table_resolver.hpp"

namespace hivelink::sql {
namespace {

using detail::quote_identifier;

// Columns that can be found, inserted and moved in constant time.
class ColumnList {
 public:
  using Place = std::list<Column>::iterator;

  explicit ColumnList(const std::vector<Column>& columns) {
    for (const Column& column : columns) insert(columns_.end(), column);
  }

  [[nodiscard]] Place begin() { return columns_.begin(); }
  [[nodiscard]] Place end() { return columns_.end(); }
  [[nodiscard]] Place find(const std::string& name) {
    const auto found = by_name_.find(name);
    return found == by_name_.end() ? end() : found->second;
  }
  Place insert(Place before, const Column& column) { return by_name_[column.name] = columns_.insert(before, column); }
  void move(Place column, Place before) { columns_.splice(before, columns_, column); }

 private:
  std::list<Column> columns_;
  std::unordered_map<std::string, Place> by_name_;
};

class Changer {
 public:
  Changer(Table& table, const Context& context) : table_(table), context_(context) {}

  void operator()(const change::Add& add) {
    const SchemaDecl schema = folded(add.schema);
    if (schema.key && table_.primary_key) {
      context_.fail(schema.key->span, "the table already has a primary key", "use MODIFY to replace it");
    }
    if (schema.watermark && table_.watermark) {
      context_.fail(schema.watermark->column.span, "the table already has a watermark", "use MODIFY to replace it");
    }
    ColumnList columns(table_.columns);
    // A Hive table's partition keys stay last.
    const auto end =
        table_.storage && !table_.partition_keys.empty() ? columns.find(table_.partition_keys[0]) : columns.end();
    for (std::size_t i = 0; i < schema.columns.size(); ++i) {
      if (columns.find(schema.columns[i].name) != columns.end()) fail_taken(schema.name_of(i));
      place(columns, columns.insert(end, schema.columns[i]), schema, i);
    }
    finish(schema, columns);
  }

  void operator()(const change::Modify& modify) {
    const SchemaDecl schema = folded(modify.schema);
    if (schema.key && !table_.primary_key && modify.dialect == Dialect::flink) {
      context_.fail(schema.key->span, "the table has no primary key", "use ADD to give it one");
    }
    if (schema.watermark && !table_.watermark) {
      context_.fail(schema.watermark->column.span, "the table has no watermark", "use ADD to give it one");
    }
    ColumnList columns(table_.columns);
    std::set<std::string_view> seen;
    for (std::size_t i = 0; i < schema.columns.size(); ++i) {
      if (!seen.insert(schema.columns[i].name).second)
        context_.fail(schema.spans[i].name, "this column is named twice");
      const auto column = existing(columns, schema.name_of(i));
      Column before = std::exchange(*column, schema.columns[i]);
      if (column->comment.empty() && !column->has_empty_comment) column->comment = std::move(before.comment);
      if (modify.dialect == Dialect::hive && !before.type.nullable()) column->type = column->type.not_null();
      place(columns, column, schema, i);
    }
    finish(schema, columns);
  }

  void operator()(const change::ReplaceColumns& replace) {
    const std::set<std::string> keys(table_.partition_keys.begin(), table_.partition_keys.end());
    std::erase_if(table_.columns, [&](const Column& column) { return !keys.contains(column.name); });
    (*this)(change::Add{replace.schema});
  }

  void operator()(const change::DropColumns& drop) {
    ColumnList columns(table_.columns);
    std::map<std::string, Span> dropped;
    for (const ColumnName& name : drop.columns) {
      if (!dropped.emplace(existing(columns, folded(name))->name, name.span).second) {
        context_.fail(name.span, "this column is named twice");
      }
    }
    std::erase_if(table_.columns, [&](const Column& column) { return dropped.contains(column.name); });
    refuse_if_used(dropped, "dropped");
    if (!table_.primary_key) return;
    for (const std::string& name : table_.primary_key->columns) refuse_use(dropped, name, "the primary key", "dropped");
  }

  void operator()(const change::RenameColumn& rename) {
    ColumnList columns(table_.columns);
    const ColumnName from = folded(rename.from);
    const ColumnName to = folded(rename.to);
    Column& column = *existing(columns, from);
    if (columns.find(to.text) != columns.end()) fail_taken(to);
    refuse_if_used({{from.text, from.span}}, "renamed");
    // A metadata column keeps reading the same key.
    if (column.kind == ColumnKind::metadata && column.metadata_key.empty()) column.metadata_key = from.text;
    if (column.metadata_key == to.text) column.metadata_key.clear();
    column.name = to.text;
    table_.columns.assign(columns.begin(), columns.end());
    if (table_.primary_key) std::ranges::replace(table_.primary_key->columns, from.text, to.text);
    if (!table_.storage) return;
    std::ranges::replace(table_.storage->bucket_columns, from.text, to.text);
    std::ranges::replace(table_.storage->skewed_columns, from.text, to.text);
    for (SortColumn& sorted : table_.storage->sort_columns) {
      if (sorted.name == from.text) sorted.name = to.text;
    }
  }

  void operator()(const change::DropKey& drop) {
    if (!table_.primary_key) throw InvalidArgument("the table has no primary key");
    const PrimaryKey& key = *table_.primary_key;
    const std::string name = key.name.empty() ? detail::flink_key_name(key) : key.name;
    if (drop.name && fold(*drop.name) != fold(name)) {
      throw InvalidArgument(fmt::format("the table has no constraint {}", quote_identifier(*drop.name)),
                            fmt::format("its primary key is {}", quote_identifier(name)));
    }
    table_.primary_key.reset();
  }

  void operator()(const change::DropWatermark&) {
    if (!table_.watermark) throw InvalidArgument("the table has no watermark");
    table_.watermark.reset();
  }

  void operator()(const change::SetQuery& set) {
    Table view = resolve_view({.query = set.query}, context_);
    table_.columns = std::move(view.columns);
    table_.view = std::move(view.view);
  }

  void operator()(const change::Direct& direct) { direct.edit(table_); }

 private:
  // A table that came from a metastore with Hive columns has them in lower case.
  [[nodiscard]] std::string fold(const std::string& name) const {
    return table_.storage ? detail::to_lower(name) : name;
  }
  [[nodiscard]] ColumnName folded(const ColumnName& name) const { return {fold(name.text), name.span}; }

  [[nodiscard]] SchemaDecl folded(SchemaDecl schema) const {
    for (Column& column : schema.columns) column.name = fold(column.name);
    for (auto& [column, placement] : schema.placements) {
      if (placement.after) placement.after = folded(*placement.after);
    }
    if (!schema.key) return schema;
    for (ColumnName& column : schema.key->columns) column = folded(column);
    return schema;
  }

  [[noreturn]] void fail_taken(const ColumnName& name) const {
    context_.fail(name.span, fmt::format("the table already has a column {}", quote_identifier(name.text)));
  }

  ColumnList::Place existing(ColumnList& columns, const ColumnName& name) const {
    const auto column = columns.find(name.text);
    if (column != columns.end()) return column;
    context_.fail(name.span, fmt::format("the table has no column {}", quote_identifier(name.text)),
                  detail::suggest_column(name.text, table_.columns));
  }

  void place(ColumnList& columns, ColumnList::Place column, const SchemaDecl& schema, std::size_t declared) const {
    const auto given = schema.placements.find(declared);
    if (given == schema.placements.end()) return;
    const Placement& placement = given->second;
    if (placement.first) columns.move(column, columns.begin());
    if (!placement.after) return;
    const auto before = existing(columns, *placement.after);
    if (before == column) context_.fail(placement.after->span, "a column cannot come after itself");
    columns.move(column, std::next(before));
  }

  void finish(const SchemaDecl& schema, ColumnList& columns) {
    table_.columns.assign(columns.begin(), columns.end());
    std::vector<std::string> changed;
    changed.reserve(schema.columns.size());
    for (const Column& column : schema.columns) changed.push_back(column.name);
    if (schema.key) {
      table_.primary_key = to_primary_key(*schema.key);
      std::ranges::copy(table_.primary_key->columns, std::back_inserter(changed));
    }
    resolve_expressions(schema, schema.columns, table_, MetadataOrder::any, context_);
    reinfer_expressions(changed, table_, context_.workspace);
  }

  void refuse_use(const std::map<std::string, Span>& targets, const std::string& used, std::string_view user,
                  std::string_view verb) const {
    const auto target = targets.find(used);
    if (target == targets.end()) return;
    context_.fail(target->second,
                  fmt::format("column {} cannot be {}: {} uses it", quote_identifier(used), verb, user));
  }

  void refuse_if_used(const std::map<std::string, Span>& targets, std::string_view verb) const {
    const auto check = [&](const std::vector<std::string>& used, std::string_view user) {
      for (const std::string& name : used) refuse_use(targets, name, user, verb);
    };
    for (const Column& column : table_.columns) {
      if (column.kind != ColumnKind::computed) continue;
      check(detail::referenced_columns(column.expression), "the computed column " + quote_identifier(column.name));
    }
    if (table_.watermark) {
      check({table_.watermark->column}, "the watermark");
      check(detail::referenced_columns(table_.watermark->expression), "the watermark");
    }
    check(table_.partition_keys, "the partitioning");
  }

  Table& table_;
  const Context& context_;
};

}  // namespace

void apply_change(const TableChange& change, Table& table, const Context& context) {
  std::visit(Changer(table, context), change);
}

}  // namespace hivelink::sql
