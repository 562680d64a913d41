#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace hivelink::cli {

enum class Exit { done = 0, refused = 1, usage = 2, unreachable = 3, drift = 4, interrupted = 130 };

/// For arguments that are each valid but do not go together.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

enum class Need { optional, required };

/// What was declared, for the manual page and the shell completions.
struct Outline {
  struct Parameter {
    std::vector<std::string> names;  ///< With their dashes; an argument has one name and no dash.
    std::string value_name;          ///< Empty for a flag. Choices are separated by `|`.
    std::string help;
  };

  std::string name;
  std::string description;
  std::vector<Parameter> parameters;
  std::vector<Outline> subcommands;
};

/// Declares a command's arguments. It keeps CLI11, which is slow to compile, in one file.
/// The variables are filled in before the action runs, so they live in an object that the action holds.
class Command {
 public:
  explicit Command(CLI::App& app) : app_(&app) {}

  [[nodiscard]] Command subcommand(const std::string& name, const std::string& description) const;

  /// `names` is like "-o,--output".
  void flag(const std::string& names, bool& value, const std::string& help) const;
  void option(const std::string& names, std::optional<std::string>& value, const std::string& value_name,
              const std::string& help) const;
  void option(const std::string& names, std::vector<std::string>& values, const std::string& value_name,
              const std::string& help) const;
  /// A whole number of at least 1.
  void option(const std::string& names, std::optional<std::size_t>& value, const std::string& help) const;
  /// One of `choices`, in any case; `value` keeps what it holds if the option is absent.
  void choice(const std::string& names, std::string& value, const std::vector<std::string>& choices,
              const std::string& help) const;
  void argument(const std::string& name, std::string& value, Need need, const std::string& help) const;
  void arguments(const std::string& name, std::vector<std::string>& values, Need need, const std::string& help) const;

  /// An Error that leaves `action` is drawn on standard error and becomes the exit status.
  void run(std::function<Exit()> action) const;

  [[nodiscard]] Outline outline() const;

 private:
  CLI::App* app_;
};

/// Declares the commands through `declare`, and runs the one that the arguments name.
int run_command_line(int argc, char** argv, void (*declare)(const Command& root));

}  // namespace hivelink::cli
