#pragma once

#include <QButtonGroup>
#include <QGridLayout>

#include "check/matrix.hpp"
#include "common/jobs.hpp"
#include "common/settings_form.hpp"
#include "common/start_stop.hpp"

namespace locklab::ui {

/// The locks of the course, or every lock, against every adversary, computed on the spot.
class MatrixView : public View {
  Q_OBJECT

 public:
  explicit MatrixView(Workspace& workspace);

  QWidget* makeControls() override { return controls_; }
  void showScenario() override;
  bool isBusy() const override { return jobs_.isBusy(); }
  void start() override;
  void stop() override { jobs_.stop(); }

  void next() override;
  /// The half that is computed when it next comes to the front.
  void chooseHalf(Failing failing);

  bool followsDesk() const override { return false; }
  Writer handout() const override;

 private:
  QBoxLayout* makeHalves();
  std::vector<LockKindPtr> shownLocks() const;
  void resetGrid();
  void addRow(const MatrixRow& row);
  QWidget* makeCell(const CheckResult& result);

  Scenario bounds_;
  Failing failing_ = Failing::workers;
  bool stale_ = true;
  std::vector<MatrixRow> rows_;

  SettingsForm* form_;
  QButtonGroup* halves_ = new QButtonGroup(this);
  QPushButton* allLocks_ = makeButton("allLocks", tr("All locks"), "small");
  QScrollArea* area_ = makeScrolling(new QWidget);
  QGridLayout* grid_ = nullptr;
  StartStop* controls_ = new StartStop(*this, form_, tr("Compute"), tr("Cancel"));
  Jobs jobs_;
};

}  // namespace locklab::ui
