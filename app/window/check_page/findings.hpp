#pragma once

#include "check/check.hpp"
#include "common/widgets.hpp"
#include "common/workspace.hpp"

namespace locklab::ui {

/// A card for each invariant: what a check found, and the way to its counterexample.
class Findings : public QWidget {
  Q_OBJECT

 public:
  explicit Findings(Workspace& workspace);

  /// Shows what a check of these settings would ask.
  void ask(const Settings& settings);
  void present(std::shared_ptr<const CheckResult> result);

 private:
  struct Card {
    QFrame* panel = nullptr;
    QLabel* mark = nullptr;
    QLabel* title = nullptr;
    QLabel* text = nullptr;
    QPushButton* open = nullptr;
  };

  QString textFor(InvariantId id) const;
  void showCards(const Statuses& statuses);

  std::shared_ptr<const CheckResult> result_;
  std::array<Card, mostInvariants> cards_;
};

QString headlineOf(const CheckResult& result);
/// Its notes, its bounds and the size of its search.
QString detailOf(const CheckResult& result);

/// Asks the window to open a counterexample in Step.
void openCounterexample(Workspace& workspace, const std::shared_ptr<const Run>& run);

}  // namespace locklab::ui
