#pragma once

#include <QComboBox>
#include <array>

#include "common/widgets.hpp"
#include "common/workspace.hpp"
#include "live/runner.hpp"

namespace locklab::ui {

/// Chooses what to compare: versions of the scenario's workload, or locks under it.
class VariantPicker : public QWidget {
  Q_OBJECT

 public:
  static constexpr int least = 2;
  static constexpr int most = 5;

  explicit VariantPicker(const Workspace& workspace);
  const std::vector<Variant>& chosen() const { return chosen_; }
  /// Picks the pair that the workspace's scenario suggests.
  void chooseForScenario();
  /// Once a setting has changed, every run must get it, so none may bring a lesson of its own.
  void keepOnlyCode();

 signals:
  void changed();

 private:
  void listChoices();
  void addOne();
  void askForProgram(int index);
  void present();

  const Workspace* workspace_;
  std::vector<Variant> choices_;
  std::vector<Variant> chosen_;
  std::array<QComboBox*, most> boxes_{};
  QPushButton* add_ = makeButton("addLock", tr("Add one"), "small");
  QPushButton* drop_ = makeButton("dropLock", tr("Drop the last"), "small");
};

}  // namespace locklab::ui
