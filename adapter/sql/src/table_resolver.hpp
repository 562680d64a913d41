#pragma once

#include "hivelink/detail/column_index.hpp"
#include "statement.hpp"
#include "workspace.hpp"

// From what a statement says about a table to the Table that is stored.
namespace hivelink::sql {

/// What resolving needs besides the statement.
struct Context {
  const Source& source;
  Workspace& workspace;

  template <typename Exception = InvalidArgument>
  [[noreturn]] void fail(Span span, std::string message, std::string hint = {}) const {
    throw Exception(std::move(message), std::move(hint), source.locate(span));
  }
};

/// Takes the columns and options out of `create`.
[[nodiscard]] Table resolve_table(CreateTable& create, const Context& context);
[[nodiscard]] Table resolve_view(const CreateView& create, const Context& context);
void apply_change(const TableChange& change, Table& table, const Context& context);

/// Gives the computed columns and the watermark that `schema` declares their text and type in `table`.
/// `declared` are the schema's columns, wherever they are by now.
/// In CREATE TABLE, as in Flink, an expression sees a metadata column only after its declaration.
enum class MetadataOrder { declared_first, any };
void resolve_expressions(const SchemaDecl& schema, std::span<const Column> declared, Table& table, MetadataOrder order,
                         const Context& context);

/// Infers anew the types of the stored expressions that name one of `changed`.
void reinfer_expressions(const std::vector<std::string>& changed, Table& table, Workspace& workspace);

[[nodiscard]] PrimaryKey to_primary_key(const KeyDecl& key);

}  // namespace hivelink::sql
