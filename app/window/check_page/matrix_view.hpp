#pragma once

#include <QGridLayout>

#include "check/matrix.hpp"
#include "common/jobs.hpp"
#include "common/settings_form.hpp"
#include "common/start_stop.hpp"

namespace locklab::ui {

/// Every lock against every adversary, computed on the spot.
class MatrixView : public View {
  Q_OBJECT

 public:
  explicit MatrixView(Workspace& workspace);

  QWidget* makeControls() override { return controls_; }
  void showScenario() override;
  bool isBusy() const override { return jobs_.isBusy(); }
  void start() override;
  void stop() override { jobs_.stop(); }

  bool followsDesk() const override { return false; }
  Writer handout() const override;

 private:
  QBoxLayout* makeHalves();
  void resetGrid();
  void addRow(const MatrixRow& row);
  QWidget* makeCell(const CheckResult& result);

  Scenario bounds_;
  Failing failing_ = Failing::workers;
  bool stale_ = true;
  std::vector<MatrixRow> rows_;

  SettingsForm* form_;
  QScrollArea* area_ = makeScrolling(new QWidget);
  QGridLayout* grid_ = nullptr;
  StartStop* controls_ = new StartStop(*this, form_, tr("Compute"), tr("Cancel"));
  Jobs jobs_;
};

}  // namespace locklab::ui
