#pragma once

#include "common/code_view.hpp"
#include "common/widgets.hpp"
#include "step_page/marked_code.hpp"

namespace locklab::ui {

/// Why a move may not be made now; empty if it may.
using Objector = std::function<QString(const Move&)>;

/// Why "Edit this lock" has nothing to open; empty if it has.
QString whyNotEditable(const Settings& settings);

/// One worker: its state, its code, its last command, and what can be done to it.
class WorkerCard : public QFrame {
  Q_OBJECT

 public:
  explicit WorkerCard(const Look& look);

  void present(WorkerId worker, const Moment& moment, MarkedCode code, const Objector& objection);
  /// Beside a code pane that all share, it has just the worker's state.
  void showParts(bool details, bool buttons);
  void offerEdit(bool offered) { edit_->setVisible(offered); }

 signals:
  void lockEditRequested();
  void moveChosen(const locklab::Move& move);

 private:
  Move moveOf(std::size_t button) const;

  const Look* look_;
  WorkerId worker_ = WorkerId::nobody;
  bool stalled_ = false;
  QLabel* badge_ = new QLabel;
  ElidedLabel* state_ = new ElidedLabel("strong");
  ElidedLabel* why_ = new ElidedLabel("faint");
  CodeView* code_;
  ElidedLabel* last_ = new ElidedLabel("code");
  QPushButton* edit_ = makeButton("editLock", tr("Edit this lock"), "cell");
  std::array<QPushButton*, 4> buttons_{};
};

}  // namespace locklab::ui
