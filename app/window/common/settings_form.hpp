#pragma once

#include <QBoxLayout>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QLineEdit>

#include "common/workspace.hpp"
#include "formats/setting_table.hpp"

namespace locklab::ui {

/// Fields for the settings that it is given by name, laid out in rows.
class SettingsForm : public QWidget {
  Q_OBJECT

 public:
  SettingsForm(const Workspace& workspace, const std::vector<Names>& rows);

  void load(const Scenario& scenario);
  /// The scenario with what the fields say. Throws InputError.
  Scenario edited(Scenario scenario) const;
  /// Only these fields, on one row. With no names, all of them in their own rows.
  void showOnly(Names names);
  /// Adds a field of the caller's own to the last row.
  QWidget* addField(const QString& title, QWidget* field, int stretch = 1);

 private:
  /// A field with its caption.
  struct Cell {
    std::string name;
    QWidget* widget;
    QBoxLayout* row;
    int stretch;
  };

  QWidget* makeField(const std::string& name);
  QWidget* makeLockField();
  void listLocks(const LockKindPtr& chosen);
  void takeProgram(const LockKindPtr& program);
  const Workload& chosenWorkload() const;
  /// Hides the fields that have no effect on the chosen workload.
  void showWhatMatters();

  const Workspace* workspace_;
  QBoxLayout* lastRow_ = nullptr;
  const Workload* loaded_ = nullptr;
  std::vector<Cell> cells_;
  Names only_;
  QComboBox* workload_ = nullptr;
  QComboBox* lock_ = nullptr;
  std::vector<LockKindPtr> locks_;  ///< The items of `lock_`, but for its last.
  LockKindPtr chosenLock_;
  std::vector<std::pair<const ChoiceSetting*, QComboBox*>> choices_;
  QLineEdit* faults_ = nullptr;
  std::vector<std::pair<const NumberSetting*, QDoubleSpinBox*>> numbers_;
};

/// The settings that belong to some workloads only.
Names parameterNames();
/// The few settings in which a lesson departs from the usual ones, the most telling first.
Names settingsAbout(const Scenario& lesson);
/// Those that set up the lock's servers.
inline Names serverSettingNames() {
  return {"topology", "persistence", "eviction", "hash-tag"};
}

/// The name, and whether the lock is a file or a program.
QString titleOfLock(const QString& name, const LockKind& lock);

}  // namespace locklab::ui
