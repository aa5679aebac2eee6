#pragma once

#include <QCoreApplication>

#include "common/widgets.hpp"
#include "judge/run.hpp"

namespace locklab::ui {

/// The counter against its acknowledged writes, and the invariants.
class VerdictPanel : public QFrame {
  Q_DECLARE_TR_FUNCTIONS(VerdictPanel)

 public:
  VerdictPanel();

  /// While a run goes on, what is unbroken so far is ticked. Once it has `ended`, only what holds.
  void present(const Scene& scene, const std::optional<Statuses>& ended);

 private:
  QLabel* counter_ = makeLabel("figure");
  QLabel* acknowledged_ = makeParagraph("faint");
  std::array<QLabel*, invariantCount> marks_{};
  std::array<QLabel*, invariantCount> titles_{};
};

/// A tick, a cross or a question mark, in its tone.
void showStatus(QLabel* mark, Status status);
Tone toneOf(Verdict verdict);
QString titleOf(InvariantId id);
/// "mis-delete": what goes wrong, in a word or two.
QString failureOf(InvariantId id);

}  // namespace locklab::ui
