#include "shell/stop_signals.hpp"

#include <sys/signalfd.h>
#include <unistd.h>

#include <QCoreApplication>
#include <csignal>

namespace locklab::ui {

StopSignals::StopSignals() {
  sigset_t wanted;
  sigemptyset(&wanted);
  sigaddset(&wanted, SIGINT);
  sigaddset(&wanted, SIGTERM);
  // Under nohup, the window is meant to outlive its terminal.
  struct sigaction onHangUp = {};
  if (sigaction(SIGHUP, nullptr, &onHangUp) == 0 && onHangUp.sa_handler != SIG_IGN)
    sigaddset(&wanted, SIGHUP);
  descriptor_ = signalfd(-1, &wanted, SFD_CLOEXEC | SFD_NONBLOCK);
  if (descriptor_ >= 0) pthread_sigmask(SIG_BLOCK, &wanted, nullptr);
}

StopSignals::~StopSignals() {
  if (descriptor_ >= 0) close(descriptor_);
}

void StopSignals::listen(QObject& application) {
  if (descriptor_ < 0) return;
  auto* notifier = new QSocketNotifier(descriptor_, QSocketNotifier::Read, &application);
  QObject::connect(notifier, &QSocketNotifier::activated, notifier, [this] {
    signalfd_siginfo signal{};
    if (read(descriptor_, &signal, sizeof signal) != sizeof signal) return;
    received_ = true;
    QCoreApplication::exit(128 + static_cast<int>(signal.ssi_signo));
  });
}

}  // namespace locklab::ui
