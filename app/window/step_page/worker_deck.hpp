#pragma once

#include "common/text_table.hpp"
#include "step_page/worker_card.hpp"

namespace locklab::ui {

/// A card for each worker or, where there are many, a list and the card of the one that is chosen.
/// Where room is tight, one code pane has a marker for each worker.
class WorkerDeck : public QWidget {
  Q_OBJECT

 public:
  explicit WorkerDeck(const Look& look);

  void present(const std::shared_ptr<const Moment>& moment, Objector objection, bool withButtons);
  void offerEdit(bool offered) { offersEdit_ = offered; }

 signals:
  void lockEditRequested();
  void moveChosen(const locklab::Move& move);

 private:
  static constexpr int mostCards = 3;

  void presentCards();
  void presentSharedCode();
  MarkedCode codeOf(WorkerId worker);
  const Listing& listingOf(WorkerId worker);
  TableCell cellAt(int row, int column) const;

  const Look* look_;
  TextTable* list_;
  QWidget* listPanel_;
  CodeView* sharedCode_;
  QWidget* sharedPanel_;
  ElidedLabel* legend_ = new ElidedLabel("faint");
  std::array<WorkerCard*, mostCards> cards_{};
  std::shared_ptr<const Moment> moment_;
  Objector objection_;
  std::map<std::pair<int, Language>, Listing> listings_;  ///< By role.
  bool offersEdit_ = true;
  WorkerId chosen_ = workerAt(0);
};

}  // namespace locklab::ui
