#pragma once

#include <QSocketNotifier>

namespace locklab::ui {

/// Turns SIGINT, SIGTERM and SIGHUP into the end of the event loop, so that destructors stop the
/// runs, and remove their keys and temporary folders.
class StopSignals {
 public:
  /// Make it before any thread, as each inherits which signals are blocked.
  StopSignals();
  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;
  ~StopSignals();

  /// From now on a signal ends the loop, with 128 plus its number.
  void listen(QObject& application);
  bool received() const { return received_; }

 private:
  int descriptor_ = -1;
  bool received_ = false;
};

}  // namespace locklab::ui
