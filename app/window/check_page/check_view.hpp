#pragma once

#include <QSpinBox>

#include "check_page/findings.hpp"
#include "check_page/lock_editor.hpp"
#include "common/jobs.hpp"
#include "common/settings_form.hpp"
#include "common/start_stop.hpp"

namespace locklab::ui {

/// Searches every schedule of one lock: one that is chosen, or the one in its editor.
class CheckView : public View {
  Q_OBJECT

 public:
  enum class Source : std::uint8_t { chosenLock, editor };

  CheckView(Workspace& workspace, Source source);

  QWidget* makeControls() override { return controls_; }
  void showScenario() override;
  bool isBusy() const override { return jobs_.isBusy(); }
  void start() override;
  void stop() override { jobs_.stop(); }
  std::shared_ptr<const Run> finishedRun() const override {
    return result_ ? result_->fullestCounterexample() : nullptr;
  }

  /// Null unless its source is the editor.
  LockEditor* editor() const { return editor_; }
  /// Puts a lock file into the editor, and offers it to the other pages.
  void openLock(const QString& text);

 private:
  void followEdit();
  void invite();
  void adopt(std::shared_ptr<const CheckResult> result);

  std::shared_ptr<const CheckResult> result_;

  SettingsForm* form_;
  QSpinBox* samples_ = new QSpinBox;
  Findings* findings_;
  LockEditor* editor_ = nullptr;
  LockKindPtr offered_;  ///< The editor's lock as the other pages have it, once they do.
  StartStop* controls_ = new StartStop(*this, form_, tr("Run the check"), tr("Cancel"));
  Jobs jobs_;
};

}  // namespace locklab::ui
