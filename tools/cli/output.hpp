#pragma once

#include <chrono>
#include <cstddef>
#include <string>
#include <string_view>

#include "hivelink/error.hpp"
#include "hivelink/secrets.hpp"

namespace hivelink::cli {

/// Call before anything is printed.
void buffer_output();
/// To standard output.
/// @throws IoError if it cannot be written.
void print(std::string_view text);
void flush_output();

/// A line on standard error, with control characters made visible.
void say(std::string_view line);
/// Draws a diagnostic on standard error. Any thread may call it.
void report(const Diagnostic& diagnostic, std::string_view severity);
void warn(const Diagnostic& diagnostic);
void note(const Diagnostic& diagnostic);
/// Whether diagnostics hide passwords, those in a quoted source line too. They do until this says otherwise.
void set_secrets(Secrets secrets);

/// True if standard output is a terminal and NO_COLOR is not set.
[[nodiscard]] bool use_colour();

/// A bar on standard error if that is a terminal, wiped when the object ends. `std::ref(bar)` is a Progress.
class ProgressBar {
 public:
  explicit ProgressBar(std::string label);
  ~ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  void operator()(std::size_t done, std::size_t total);

 private:
  std::string label_;
  bool visible_;
  std::chrono::steady_clock::time_point drawn_at_;
};

}  // namespace hivelink::cli
