#include "interrupt.hpp"

#include <pthread.h>

#include <cstdlib>

#include "command.hpp"

namespace hivelink::cli {

Interruptible::Interruptible() : scope_({.stop = stop_.get_token()}) {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : {SIGINT, SIGTERM, SIGUSR2}) sigaddset(&signals, number);
  // Under nohup, a hang-up stays ignored.
  struct sigaction on_hangup{};
  sigaction(SIGHUP, nullptr, &on_hangup);
  if (on_hangup.sa_handler != SIG_IGN) sigaddset(&signals, SIGHUP);
  pthread_sigmask(SIG_BLOCK, &signals, &mask_before_);
  // A handler could not run the stop token's callbacks, so a thread waits for the signals.
  watcher_ = std::jthread([this, signals](const std::stop_token& finished) {
    int number = 0;
    while (sigwait(&signals, &number) == 0 && !finished.stop_requested()) {
      if (!stop_.request_stop()) std::_Exit(static_cast<int>(Exit::interrupted));
    }
  });
}

Interruptible::~Interruptible() {
  watcher_.request_stop();
  pthread_kill(watcher_.native_handle(), SIGUSR2);
  watcher_.join();
  pthread_sigmask(SIG_SETMASK, &mask_before_, nullptr);
}

}  // namespace hivelink::cli
