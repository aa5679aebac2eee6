#pragma once

#include "common/view.hpp"
#include "common/widgets.hpp"

namespace locklab::ui {

/// The buttons that start and stop a view's job. They lock its form while that runs.
class StartStop : public QWidget {
 public:
  StartStop(View& view, QWidget* form, const QString& startText, const QString& stopText)
      : form_(form),
        start_(makeButton("start", startText, "primary")),
        stop_(makeButton("stop", stopText)) {
    start_->setToolTip(View::tr("Ctrl+Return"));
    stop_->setToolTip(View::tr("Escape"));
    connect(start_, &QPushButton::clicked, &view, &View::start);
    connect(stop_, &QPushButton::clicked, &view, &View::stop);
    holding(this, row({{}, stop_, start_}, 6));
    setRunning(false);
  }

  void setRunning(bool running) {
    start_->setEnabled(!running);
    stop_->setEnabled(running);
    form_->setEnabled(!running);
  }

 private:
  QWidget* form_;
  QPushButton* start_;
  QPushButton* stop_;
};

}  // namespace locklab::ui
