#pragma once

#include "common/code_view.hpp"
#include "common/jobs.hpp"
#include "common/text_table.hpp"
#include "common/view.hpp"
#include "compare_page/variant_picker.hpp"

#include "chart/timeline_view.hpp"
#include "timeline/comparison.hpp"

namespace locklab::ui {

/// Several locks on one scenario, under one cursor.
class CompareView : public View {
  Q_OBJECT

 public:
  explicit CompareView(Workspace& workspace);

  QWidget* makeControls() override { return makeTransport(playhead_); }
  void showScenario() override;
  bool isBusy() const override { return jobs_.isBusy(); }
  void start() override;
  void stop() override { jobs_.stop(); }
  Playhead* playhead() override { return &playhead_; }
  void goToNextViolation() override;
  std::vector<TimelineView*> timelines() const override;

  Writer handout() const override;

 private:
  struct Strip {
    QWidget* panel = nullptr;
    QLabel* name = nullptr;
    ElidedLabel* account = nullptr;
    TimelineView* timeline = nullptr;
  };

  QWidget* makeStrips();
  void invite();
  void adopt(const std::shared_ptr<const Comparison>& result,
             const std::vector<std::shared_ptr<TimelineData>>& timelines);
  void present();
  void presentStrip(std::size_t index);
  void presentDiff();

  Playhead playhead_;
  std::shared_ptr<const Comparison> result_;

  VariantPicker* picker_;
  QPushButton* live_ = makeButton("compareLive", tr("On real threads"), "small");
  QSplitter* stage_ = nullptr;
  std::array<Strip, VariantPicker::most> strips_;
  QComboBox* diffChoice_ = new QComboBox;
  CodeView* diff_;
  TextTable* totals_;
  Jobs jobs_;
};

}  // namespace locklab::ui
