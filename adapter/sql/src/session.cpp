#include "hivelink/session.hpp"

#include <fmt/core.h>

#include <deque>

#include "completion.hpp"
#include "executor.hpp"
#include "hivelink/call_scope.hpp"
#include "parser.hpp"

namespace hivelink {
namespace {

using Statements = std::deque<sql::Statement>;

// For fewer, asking about each table costs less than listing a large database.
constexpr std::size_t run_worth_a_listing = 8;

bool creates_if_absent(const sql::Statement& statement) {
  const auto* create = std::get_if<sql::CreateTable>(&statement.action);
  return create != nullptr && create->if_exists == IfExists::ignore;
}

bool starts_long_run(const Statements& statements) {
  return statements.size() >= run_worth_a_listing &&
         std::all_of(statements.begin(), statements.begin() + run_worth_a_listing, creates_if_absent);
}

}  // namespace

struct Session::State {
  explicit State(SessionOptions given)
      : options(std::move(given)), workspace(sql::default_catalogs(), options.dialect), executor(workspace, options) {
    workspace.use_catalog(std::string(sql::default_catalog_name));
  }

  Statements parse(const Source& script) {
    sql::Parser parser(script, {workspace.dialect(), options.dialect, Variables::fill, options.warn});
    Statements statements;
    while (parser.advance()) {
      const sql::Statement& statement = statements.emplace_back(parser.statement());
      if (const auto* job = std::get_if<sql::Job>(&statement.action)) refuse_job(*job, script.locate(statement.span));
      if (const auto* create = std::get_if<sql::CreateTable>(&statement.action); create && create->distribution) {
        sql::refuse_distribution(script, *create->distribution);
      }
      if (statement.is<sql::Quit>()) break;
    }
    return statements;
  }

  SessionOptions options;
  sql::Workspace workspace;
  sql::Executor executor;
};

Session::Session(SessionOptions options) : state_(std::make_unique<State>(std::move(options))) {}
Session::~Session() = default;
Session::Session(Session&&) noexcept = default;
Session& Session::operator=(Session&&) noexcept = default;

void Session::register_catalog(const std::string& name, std::shared_ptr<Catalog> catalog, Tenure tenure) {
  std::string database = catalog->default_database();
  sql::CatalogEntry entry{.catalog = std::move(catalog), .default_database = std::move(database), .tenure = tenure};
  if (!state_->workspace.catalogs->emplace(name, std::move(entry)).second) {
    throw CatalogAlreadyExists(fmt::format("catalog {} already exists", detail::quote_identifier(name)));
  }
}

void Session::create_catalog(const std::string& name, const Properties& options) {
  state_->executor.create_catalog({.name = name, .options = options});
}

std::shared_ptr<Catalog> Session::catalog(const std::string& name) const {
  return state_->workspace.entry(name).catalog;
}

void Session::use_catalog(const std::string& name) { state_->workspace.use_catalog(name); }

void Session::use_database(const std::string& name) { state_->workspace.use_database({&name, 1}); }

const std::string& Session::current_catalog() const { return state_->workspace.current_catalog; }

const std::string& Session::current_database() const { return state_->workspace.current_database; }

Dialect Session::dialect() const { return state_->workspace.dialect(); }

void Session::run(const Source& script, const std::function<void(const Result&)>& on_result) {
  sql::Executor& executor = state_->executor;
  executor.forget_reads();
  for (Statements statements = state_->parse(script); !statements.empty(); statements.pop_front()) {
    CallScope::check();
    if (!creates_if_absent(statements.front())) executor.answer_from_listings(false);
    if (starts_long_run(statements)) executor.answer_from_listings(true);
    const Result result = executor.execute(statements.front(), script);
    if (on_result) on_result(result);
  }
}

Result Session::execute(std::string sql) {
  Result last;
  run(Source("<sql>", std::move(sql)), [&](const Result& result) { last = result; });
  return last;
}

Diagnostic Session::locate(Diagnostic diagnostic) const {
  state_->executor.locate(diagnostic);
  return diagnostic;
}

std::vector<std::string> Session::completions(std::string_view text) const {
  return sql::complete(text, state_->workspace);
}

}  // namespace hivelink
