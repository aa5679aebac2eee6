#include "compare_page/lock_picker.hpp"

#include <algorithm>

#include "common/settings_form.hpp"

namespace locklab::ui {

LockPicker::LockPicker(const Desk& desk) : desk_(&desk) {
  QBoxLayout* all = row({}, 6);
  for (int index = 0; index < most; ++index) {
    QComboBox* box = boxes_.at(index) = new QComboBox;
    box->setObjectName(QString("lock%1").arg(index + 1));
    box->setAccessibleName(tr("Lock %1").arg(index + 1));
    all->addWidget(box);
    connect(box, &QComboBox::activated, this, [this, index](int lock) {
      chosen_.at(index) = desk_->locks().at(lock);
      emit changed();
    });
  }
  all->addWidget(add_);
  all->addWidget(drop_);
  holding(this, all);
  connect(add_, &QPushButton::clicked, this, &LockPicker::addOne);
  connect(drop_, &QPushButton::clicked, this, [this] {
    chosen_.pop_back();
    present();
    emit changed();
  });
  connect(&desk, &Desk::locksChanged, this, &LockPicker::present);
}

void LockPicker::choose(std::vector<LockKindPtr> locks) {
  chosen_ = std::move(locks);
  present();
}

void LockPicker::addOne() {
  const Names course = courseLockNames();
  for (const std::string& name : course | std::views::reverse) {
    if (std::ranges::any_of(chosen_, [&](const LockKindPtr& lock) { return lock->name == name; }))
      continue;
    chosen_.push_back(builtInLock(name));
    break;
  }
  present();
  emit changed();
}

void LockPicker::present() {
  for (int index = 0; index < most; ++index) {
    boxes_.at(index)->setVisible(index < std::ssize(chosen_));
    if (index >= std::ssize(chosen_)) continue;
    listLocks(*boxes_.at(index), desk_->locks(), chosen_[index]);
    chosen_[index] = desk_->locks().at(boxes_.at(index)->currentIndex());
  }
  add_->setEnabled(chosen_.size() < most);
  drop_->setEnabled(chosen_.size() > least);
}

}  // namespace locklab::ui
