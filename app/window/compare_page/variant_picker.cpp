#include "compare_page/variant_picker.hpp"

#include "base/errors.hpp"
#include "common/settings_form.hpp"
#include "formats/cure_pair.hpp"

namespace locklab::ui {

namespace {

QString titleOf(const Variant& variant) {
  const QString name = qt(variant.name());
  return variant.workload->version.usesLock ? titleOfLock(name, *variant.lock) : name;
}

/// The lesson and its cure, or else its code and a neighbour.
std::vector<Variant> naturalPair(const Scenario& scenario) {
  const Variant own = variantOf(scenario);
  std::vector<Variant> pair;
  try {
    pair = problemAndCure(scenario);
  } catch (const InputError&) {
    pair.clear();  // Going on to a cure that cannot be read says why.
  }
  if (!pair.empty()) return pair;
  const std::vector<const Workload*> versions = versionsOf(*own.workload);
  pair = {own, own};
  if (own.workload->family.countsUp || versions.size() == 1) {
    pair.back().lock = builtInLock(own.lock->name == "lua-release" ? "ttl" : "lua-release");
  } else {
    pair.back().workload = versions.at(versions.front() == own.workload ? 1 : 0);
  }
  return pair;
}

}  // namespace

VariantPicker::VariantPicker(const Workspace& workspace) : workspace_(&workspace) {
  QBoxLayout* all = row({}, 6);
  for (int index = 0; index < most; ++index) {
    QComboBox* box = boxes_.at(index) = new QComboBox;
    box->setObjectName(QString("lock%1").arg(index + 1));
    box->setAccessibleName(tr("Run %1").arg(index + 1));
    box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    box->setMinimumWidth(1);
    all->addWidget(box);
    connect(box, &QComboBox::activated, this, [this, index](int choice) {
      if (choice == std::ssize(choices_)) {
        askForProgram(index);
        return;
      }
      chosen_.at(index) = choices_.at(choice);
      emit changed();
    });
  }
  all->addWidget(add_);
  all->addWidget(drop_);
  holding(this, all);
  connect(add_, &QPushButton::clicked, this, &VariantPicker::addOne);
  connect(drop_, &QPushButton::clicked, this, [this] {
    chosen_.pop_back();
    present();
    emit changed();
  });
  connect(&workspace, &Workspace::locksChanged, this, &VariantPicker::present);
}

void VariantPicker::askForProgram(int index) {
  present();
  emit workspace_->programRequested(this, [this, index](const LockKindPtr& program) {
    chosen_.at(index) = {program, workspace_->scenario().settings.workload};
    present();
    emit changed();
  });
}

void VariantPicker::chooseForScenario() {
  chosen_ = naturalPair(workspace_->scenario());
  present();
}

void VariantPicker::keepOnlyCode() {
  const bool sameCode =
      std::ranges::any_of(chosen_, [](const Variant& each) { return !each.label.empty(); });
  for (Variant& variant : chosen_) variant.lesson.reset();
  if (sameCode) chosen_ = naturalPair(workspace_->scenario());
  present();
}

void VariantPicker::listChoices() {
  choices_.clear();
  const auto offer = [&](const Variant& variant) {
    if (std::ranges::count(choices_, titleOf(variant), titleOf) == 0) choices_.push_back(variant);
  };
  const Variant own = variantOf(workspace_->scenario());
  const std::vector<const Workload*> versions = versionsOf(*own.workload);
  for (const Workload* version : versions) {
    if (!own.workload->family.countsUp) offer({own.lock, version});
  }
  for (const LockKindPtr& lock : workspace_->locks()) offer({lock, own.workload});
  std::ranges::for_each(chosen_, offer);
}

void VariantPicker::addOne() {
  std::vector<Variant> next = choices_;
  if (const Workload* workload = chosen_.front().workload; workload->family.countsUp) {
    for (const std::string& name : courseLockNames())
      next.insert(next.begin(), {builtInLock(name), workload});
  }
  const auto fresh = std::ranges::find_if(next, [&](const Variant& variant) {
    return std::ranges::count(chosen_, titleOf(variant), titleOf) == 0;
  });
  chosen_.push_back(fresh != next.end() ? *fresh : next.front());
  present();
  emit changed();
}

void VariantPicker::present() {
  listChoices();
  for (int index = 0; index < most; ++index) {
    QComboBox& box = *boxes_.at(index);
    box.setVisible(index < std::ssize(chosen_));
    if (index >= std::ssize(chosen_)) continue;
    box.clear();
    for (const Variant& choice : choices_) box.addItem(titleOf(choice));
    if (workspace_->scenario().settings.workload->version.usesLock)
      box.addItem(tr("Choose a program…"));
    box.setMaxVisibleItems(box.count());
    box.setCurrentText(titleOf(chosen_[index]));
    if (!chosen_[index].lesson) chosen_[index] = choices_.at(box.currentIndex());
  }
  add_->setEnabled(chosen_.size() < std::min<std::size_t>(most, choices_.size()));
  drop_->setEnabled(chosen_.size() > least);
}

}  // namespace locklab::ui
