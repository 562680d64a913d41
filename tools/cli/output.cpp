#include "output.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <system_error>

#include "hivelink/detail/environment.hpp"
#include "hivelink/detail/text.hpp"

namespace hivelink::cli {
namespace {

std::atomic<Secrets> secrets_in_diagnostics = Secrets::mask;
std::atomic<bool> bar_drawn = false;

[[noreturn]] void fail_to_write() {
  throw IoError("cannot write to standard output: " + std::generic_category().message(errno));
}

// One write, so that threads do not mix their lines.
void write_error(std::string text) {
  std::fflush(stdout);
  if (bar_drawn.exchange(false)) text.insert(0, "\r\033[K");
  std::fwrite(text.data(), 1, text.size(), stderr);
}

}  // namespace

void buffer_output() {
  // Megabytes go out four times as fast in such blocks as in the usual 4 KiB.
  static std::array<char, 256 << 10> buffer;
  if (isatty(STDOUT_FILENO) == 0) std::setvbuf(stdout, buffer.data(), _IOFBF, buffer.size());
}

void print(std::string_view text) {
  if (bar_drawn && isatty(STDOUT_FILENO) != 0) write_error({});
  if (!text.empty() && std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) fail_to_write();
}

void flush_output() {
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) fail_to_write();
}

void say(std::string_view line) { write_error(detail::printable(line) + '\n'); }

void report(const Diagnostic& diagnostic, std::string_view severity) {
  write_error(render(secrets_in_diagnostics == Secrets::mask ? masked(diagnostic) : diagnostic, severity));
}

void warn(const Diagnostic& diagnostic) { report(diagnostic, "warning"); }

void note(const Diagnostic& diagnostic) { report(diagnostic, "note"); }

void set_secrets(Secrets secrets) { secrets_in_diagnostics = secrets; }

bool use_colour() { return isatty(STDOUT_FILENO) != 0 && !detail::environment_variable("NO_COLOR"); }

ProgressBar::ProgressBar(std::string label) : label_(std::move(label)), visible_(isatty(STDERR_FILENO) != 0) {}

ProgressBar::~ProgressBar() {
  if (visible_) write_error({});
}

void ProgressBar::operator()(std::size_t done, std::size_t total) {
  constexpr std::size_t cells = 30;
  const auto now = std::chrono::steady_clock::now();
  if (!visible_ || total == 0 || (done < total && now - drawn_at_ < std::chrono::milliseconds(50))) return;
  drawn_at_ = now;
  const std::string filled(std::min(done, total) * cells / total, '#');
  write_error(fmt::format("{} [{:{}}] {}/{}", label_, filled, cells, done, total));
  bar_drawn = true;
}

}  // namespace hivelink::cli
