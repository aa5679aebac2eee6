#pragma once

#include <QCoreApplication>

#include "common/look.hpp"
#include "common/widgets.hpp"
#include "judge/run.hpp"
#include "model/picture.hpp"

namespace locklab::ui {

/// The workload's gauge, and the invariants.
class VerdictPanel : public QFrame {
  Q_DECLARE_TR_FUNCTIONS(VerdictPanel)

 public:
  explicit VerdictPanel(const Look& look);

  /// While a run goes on, what is unbroken so far is ticked. Once it has `ended`, only what holds,
  /// and a load, which has fallen again by then, is shown at its `peak`.
  void present(const Settings& settings, const Scene& scene, const std::optional<Statuses>& ended,
               const Reading& peak);

 private:
  const Look* look_;
  QLabel* caption_ = makeLabel("caption");
  QLabel* figure_ = makeLabel("figure");
  QLabel* beside_ = makeParagraph("faint");
  std::array<QLabel*, mostInvariants> marks_{};
  std::array<QLabel*, mostInvariants> titles_{};
};

/// A tick, a cross or a question mark, in its tone.
void showStatus(QLabel* mark, Status status);
/// What holds, or once it is violated what went wrong: a cross before the former would deny it.
QString labelOf(const Invariant& rule, Status status);
Tone toneOf(Verdict verdict);

}  // namespace locklab::ui
