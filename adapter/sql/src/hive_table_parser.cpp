// CREATE TABLE and ALTER TABLE in Hive's dialect.
#include <fmt/core.h>

#include "clauses.hpp"
#include "hive_storage_parser.hpp"
#include "hivelink/detail/type_parser.hpp"
#include "hivelink/type_mapping.hpp"

namespace hivelink::sql {
namespace {

using detail::Token;

// Every constraint is stored as Flink stores it: disabled, not validated, relied on.
void constraint_traits(Clauses& in) {
  const auto accept_trait = [&] {
    if (in.accept("DISABLE") || in.accept("NOVALIDATE") || in.accept("RELY")) return true;
    if (in.accept_all({"NOT", "ENFORCED"})) return true;
    if (!in.at("ENABLE") && !in.at("ENFORCED") && !in.at("VALIDATE") && !in.at("NORELY")) return false;
    const Token& trait = in.next();
    in.warn(trait.span(), fmt::format("{} is not stored", detail::to_upper(trait.text)),
            "constraints are stored as DISABLE NOVALIDATE RELY");
    return true;
  };
  while (accept_trait()) {
  }
}

void column_constraints(Clauses& in, SchemaDecl& schema, Column& column) {
  while (true) {
    if (in.at("CONSTRAINT") && in.at("NOT", 2)) {
      in.next();
      in.warn(in.next().span(), "the name of a NOT NULL constraint is not stored");
    }
    if (in.at("DEFAULT") || in.at("CHECK") || in.at("REFERENCES")) {
      in.fail<Unsupported>(in.peek().span(), fmt::format("{} is not supported", detail::to_upper(in.peek().text)),
                           "Flink has only PRIMARY KEY and NOT NULL");
    }
    if (in.accept_all({"NOT", "NULL"})) {
      column.type = column.type.not_null();
    } else if (!in.primary_key(schema, KeyOf::last_column)) {
      return;
    }
    constraint_traits(in);
  }
}

void column(Clauses& in, SchemaDecl& schema) {
  ColumnName name = in.column_name();
  Column& column = schema.columns.emplace_back(std::move(name.text));
  const Token& first = in.peek();
  const HiveType type = detail::parse_hive_type(in, in.warnings());
  const Span type_span = schema.spans.emplace_back(name.span, in.span_from(first)).type;
  try {
    column.type = to_flink(type, column.name);
  } catch (Error& error) {
    error.diagnostic().location = in.source().locate(type_span);
    throw;
  }
  column_constraints(in, schema, column);
  in.column_comment(column);
}

bool table_constraint(Clauses& in, SchemaDecl& schema) {
  if (!in.primary_key(schema, KeyOf::following_list)) return false;
  constraint_traits(in);
  return true;
}

SchemaDecl columns(Clauses& in) {
  SchemaDecl schema;
  in.reserve_columns(schema);
  in.list([&] {
    if (!table_constraint(in, schema)) column(in, schema);
  });
  return schema;
}

// Hive keeps these two among the parameters; a Table has fields for them.
void set_table_properties(Properties properties, std::string& comment, bool& external, Properties& options) {
  if (const auto entry = properties.extract("comment")) comment = entry.mapped();
  if (const auto entry = properties.extract("EXTERNAL")) external = detail::iequals(entry.mapped(), "TRUE");
  overlay(options, properties);
}

Edit<Table> on_storage(Edit<Storage> edit) {
  return [edit = std::move(edit)](Table& table) {
    if (!is_hive_compatible(table)) throw InvalidArgument("a generic table has no Hive storage to change");
    edit(table.storage ? *table.storage : table.storage.emplace(stored_as("textfile")));
  };
}

AddPartitions add_partitions(Clauses& in, IfMissing if_table_missing) {
  AddPartitions add{.if_table_missing = if_table_missing, .if_exists = in.if_not_exists()};
  do {
    Partition& partition = add.partitions.emplace_back(Partition{.spec = in.partition_spec()});
    if (in.accept("LOCATION")) partition.location = in.option_value("location");
  } while (in.at("PARTITION"));
  return add;
}

// Unlike other specs, one to drop may compare: PARTITION (dt < '2024-01-01').
PartitionSelection dropped_partitions(Clauses& in) {
  PartitionSelection selection;
  const auto compare = [&](const std::string& key, std::string_view sign, const std::string& literal) {
    selection.filter += fmt::format("{}{} {} {}", selection.filter.empty() ? "" : " AND ",
                                    detail::quote_identifier(key), sign, literal);
  };
  in.expect("PARTITION");
  in.list([&] {
    const ColumnName key = in.column_name();
    if (in.accept("=")) {
      if (!selection.spec.emplace(key.text, in.partition_value()).second) in.fail(key.span, "this key is given twice");
      return;
    }
    const auto comparisons = {"<", "<=", ">", ">=", "<>", "!="};
    if (std::ranges::none_of(comparisons, [&](std::string_view sign) { return in.at(sign); }))
      in.fail_expected("a comparison");
    const std::string_view comparison = in.next().text;
    const bool is_number = in.peek().kind == detail::TokenKind::number || in.at("-");
    const std::optional<std::string> value = in.partition_value();
    if (!value) in.fail(key.span, "NULL can only be compared with =");
    compare(key.text, comparison, is_number ? *value : detail::quote_string(*value));
  });
  if (selection.filter.empty()) return selection;
  // Beside other comparisons, `=` too goes by the key's type and not by the text.
  std::erase_if(selection.spec, [&](const auto& entry) {
    if (entry.second) compare(entry.first, "=", detail::quote_string(*entry.second));
    return entry.second.has_value();
  });
  return selection;
}

DropPartitions drop_partitions(Clauses& in, IfMissing if_table_missing) {
  DropPartitions drop{.if_table_missing = if_table_missing, .may_match_many = true, .if_missing = in.if_exists()};
  do {
    drop.selections.push_back(dropped_partitions(in));
  } while (in.accept(","));
  in.purge();
  return drop;
}

AlterPartition alter_partition(Clauses& in) {
  AlterPartition alter{.spec = in.partition_spec()};
  if (in.accept_all({"RENAME", "TO"})) {
    alter.rename_to = in.partition_spec();
  } else {
    alter.storage = parse_storage_change(in);
    if (!alter.storage) in.fail_expected("RENAME TO, SET LOCATION, SET FILEFORMAT, SET SERDE or SET SERDEPROPERTIES");
  }
  return alter;
}

std::vector<TableChange> change_column(Clauses& in) {
  in.accept("COLUMN");
  ColumnName from = in.column_name();
  SchemaDecl schema;
  column(in, schema);
  in.placement(schema);
  std::vector<TableChange> changes;
  if (ColumnName to = schema.last_name(); from.text != to.text) {
    changes.emplace_back(change::RenameColumn{std::move(from), std::move(to)});
  }
  changes.emplace_back(change::Modify{.schema = std::move(schema), .dialect = Dialect::hive});
  return changes;
}

Edit<Table> unset_properties(Clauses& in) {
  const IfMissing if_missing = in.if_exists();
  return [if_missing, keys = in.keys()](Table& table) {
    for (const std::string& key : keys) {
      bool was_set = false;
      if (key == "comment") {
        was_set = !std::exchange(table.comment, {}).empty();
      } else if (key == "EXTERNAL") {
        was_set = std::exchange(table.external, false);
      } else if (key != "connector") {
        was_set = table.options.erase(key) != 0;
      }
      if (!was_set && if_missing == IfMissing::fail) {
        throw InvalidArgument(fmt::format("the table has no property {}", detail::quote_string(key)),
                              "write UNSET TBLPROPERTIES IF EXISTS");
      }
    }
  };
}

std::vector<TableChange> table_changes(Clauses& in) {
  if (in.accept_all({"SET", "TBLPROPERTIES"})) {
    return {change::Direct{[properties = in.properties()](Table& table) {
      set_table_properties(properties, table.comment, table.external, table.options);
    }}};
  }
  if (in.accept_all({"UNSET", "TBLPROPERTIES"})) return {change::Direct{unset_properties(in)}};
  if (in.accept_all({"SET", "OWNER", "USER"})) {
    return {change::Direct{[owner = in.identifier("a user name")](Table& table) { table.owner = owner; }}};
  }
  if (in.accept_all({"ADD", "COLUMNS"})) return {change::Add{columns(in)}};
  if (in.accept_all({"REPLACE", "COLUMNS"})) return {change::ReplaceColumns{columns(in)}};
  if (in.accept("CHANGE")) return change_column(in);
  if (in.accept_all({"DROP", "CONSTRAINT"})) return {change::DropKey{in.identifier("a constraint name")}};
  if (in.accept("ADD")) {
    SchemaDecl schema;
    if (!table_constraint(in, schema)) in.fail_expected("COLUMNS, PARTITION or CONSTRAINT");
    return {change::Add{std::move(schema)}};
  }
  if (Edit<Storage> edit = parse_storage_change(in)) return {change::Direct{on_storage(std::move(edit))}};
  in.fail_expected("RENAME TO, ADD, DROP, CHANGE, REPLACE COLUMNS, SET, UNSET, CLUSTERED BY, SKEWED BY or PARTITION");
}

}  // namespace

Action parse_hive_create_table(Clauses& in, IfExists if_exists, bool external) {
  CreateTable table{.external = external, .if_exists = if_exists};
  if (in.accept("LIKE")) {
    table.like = Like{.table = in.name(3, "a table name"), .hive = true};
  } else if (in.at("(")) {
    table.schema = columns(in);
  }
  in.refuse_spark_source();
  table.comment = in.comment();
  if (in.accept_all({"PARTITIONED", "BY"})) {
    in.list([&] {
      column(in, table.schema);
      table.schema.partition_keys.push_back(table.schema.last_name());
    });
  }
  table.storage = parse_storage_clauses(in, table.options);
  if (in.accept("TBLPROPERTIES")) set_table_properties(in.properties(), table.comment, table.external, table.options);
  if (external && !table.external) {
    in.fail<InvalidArgument>(in.statement_span(), "the property 'EXTERNAL' contradicts CREATE EXTERNAL TABLE",
                             "remove one of the two");
  }
  if (in.accept("AS")) return in.job("CREATE TABLE ... AS");
  if (in.at("WITH")) {
    in.fail_expected("the end of the statement", "this is Flink's DDL; run SET 'table.sql-dialect' = 'default' first");
  }
  if (!table.options.try_emplace("connector", "hive").second && table.options["connector"] != "hive") {
    in.fail<InvalidArgument>(in.statement_span(), "a table in Hive's dialect cannot have another connector",
                             "declare it in Flink's dialect");
  }
  return table;
}

Action parse_hive_alter_table(Clauses& in, IfMissing if_missing) {
  if ((in.at("PARTITION", 1) || in.at("IF", 1)) && in.accept("ADD")) return add_partitions(in, if_missing);
  if ((in.at("PARTITION", 1) || in.at("IF", 1)) && in.accept("DROP")) return drop_partitions(in, if_missing);
  if (in.at("PARTITION")) return alter_partition(in);
  if (in.at("RECOVER")) return in.job(std::string(recover_partitions));
  return AlterTable{.if_missing = if_missing, .changes = table_changes(in), .cascade = in.cascade()};
}

}  // namespace hivelink::sql
