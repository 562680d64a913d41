#pragma once

#include <initializer_list>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct sqlite3;
struct sqlite3_stmt;

namespace hivelink::detail {

/// One SQLite connection. All values travel as text. Failures are IoError.
class Sqlite {
 public:
  using Arguments = std::initializer_list<std::string_view>;

  /// `file` must exist, or be ":memory:". `label` names it in errors.
  Sqlite(const std::string& file, std::string label);

  /// Runs statements, and waits for other connections' locks within the thread's CallScope.
  void execute(const char* script);
  /// Runs one statement, which must be a string literal: it is prepared once. Returns every cell of every row.
  std::vector<std::string> query(const char* statement, Arguments arguments = {});
  void rollback() noexcept;
  /// Keeps the closing of this connection from writing to the file.
  void leave_untouched() noexcept;

  [[noreturn]] void fail(std::string_view problem, std::string hint = {}) const;

 private:
  struct Closer {
    void operator()(sqlite3* database) const;
    void operator()(sqlite3_stmt* statement) const;
  };

  [[noreturn]] void fail_with_last_error() const;

  std::string label_;
  std::unique_ptr<sqlite3, Closer> database_;
  std::map<const char*, std::unique_ptr<sqlite3_stmt, Closer>> statements_;
};

}  // namespace hivelink::detail
