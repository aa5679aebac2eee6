#pragma once

#include <QComboBox>

#include "common/desk.hpp"
#include "common/widgets.hpp"

namespace locklab::ui {

/// Two to five locks, in order: a box for each, and buttons to add and drop one.
class LockPicker : public QWidget {
  Q_OBJECT

 public:
  static constexpr int least = 2;
  static constexpr int most = 5;

  explicit LockPicker(const Desk& desk);

  const std::vector<LockKindPtr>& chosen() const { return chosen_; }
  void choose(std::vector<LockKindPtr> locks);

 signals:
  /// By the user.
  void changed();

 private:
  void addOne();
  void present();

  const Desk* desk_;
  std::vector<LockKindPtr> chosen_;
  std::array<QComboBox*, most> boxes_{};
  QPushButton* add_ = makeButton("addLock", tr("Add a lock"), "small");
  QPushButton* drop_ = makeButton("dropLock", tr("Drop the last"), "small");
};

}  // namespace locklab::ui
