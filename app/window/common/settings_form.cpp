#include "common/settings_form.hpp"

#include <algorithm>

#include "base/language.hpp"
#include "common/widgets.hpp"
#include "formats/phrases.hpp"
#include "program/program_lock.hpp"

namespace locklab::ui {
namespace {

QString fieldTitle(const std::string& name) {
  const auto setting = std::ranges::find(numberSettings(), name, &NumberSetting::name);
  if (setting != numberSettings().end() && setting->parameter != nullptr)
    return qt(translation(setting->parameter->title));
  const std::map<std::string, QString> titles{
      {"workload", SettingsForm::tr("Workload")},
      {"lock", SettingsForm::tr("Lock")},
      {"workers", SettingsForm::tr("Workers")},
      {"rounds", SettingsForm::tr("Rounds")},
      {"increments", SettingsForm::tr("Increments")},
      {"lease-ms", SettingsForm::tr("Lock TTL, ms")},
      {"work-ms", SettingsForm::tr("Work, ms")},
      {"retry-ms", SettingsForm::tr("Retry after, ms")},
      {"wait-ms", SettingsForm::tr("Max wait, ms")},
      {"unlock", SettingsForm::tr("Unlock")},
      {"topology", SettingsForm::tr("Topology")},
      {"persistence", SettingsForm::tr("Persistence")},
      {"eviction", SettingsForm::tr("Eviction")},
      {"hash-tag", SettingsForm::tr("Hash tag")},
      {"restarts", SettingsForm::tr("Restarts")},
      {"evictions", SettingsForm::tr("Evictions")},
      {"clock-jumps", SettingsForm::tr("Clock jumps")},
      {"lost-replies", SettingsForm::tr("Lost replies")},
      {"late-requests", SettingsForm::tr("Late requests")},
      {"permits", SettingsForm::tr("Permits")},
      {"failovers", SettingsForm::tr("Failovers")},
      {"hosts", SettingsForm::tr("Hosts")},
      {"redos", SettingsForm::tr("Work retries")},
      {"stall-rate", SettingsForm::tr("Stalls, %")},
      {"stall-ms", SettingsForm::tr("Stall, ms")},
      {"crash-rate", SettingsForm::tr("Crashes, %")},
      {"error-rate", SettingsForm::tr("Errors, %")},
      {"stalls", SettingsForm::tr("Stalls")},
      {"crashes", SettingsForm::tr("Crashes")},
      {"errors", SettingsForm::tr("Errors")},
      {"faults", SettingsForm::tr("Faults at named points")}};
  return titles.at(name);
}

/// Shows 5 as "5" and keeps 0.001 whole.
class NumberBox : public QDoubleSpinBox {
 protected:
  QString textFromValue(double value) const override {
    QLocale plain = locale();
    plain.setNumberOptions(QLocale::OmitGroupSeparator);
    return plain.toString(value, 'f', QLocale::FloatingPointShortest);
  }
};

}  // namespace

SettingsForm::SettingsForm(const Workspace& workspace, const std::vector<Names>& rows)
    : workspace_(&workspace) {
  QBoxLayout* all = column({}, 4);
  holding(this, all);
  for (const Names& names : rows) {
    all->addLayout(lastRow_ = row({}));
    for (const std::string& name : names) {
      QWidget* field = makeField(name);
      field->setObjectName(qt(name));
      const int usual = qobject_cast<QComboBox*>(field) != nullptr ? 3 : 2;
      addField(fieldTitle(name), field, field == faults_ ? 7 : usual);
    }
  }
}

QWidget* SettingsForm::addField(const QString& title, QWidget* field, int stretch) {
  field->setAccessibleName(title);
  field->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  QWidget* cell = holding(new QWidget, column({makeLabel("caption", title), field}, 1));
  lastRow_->addWidget(cell, stretch);
  cells_.push_back({field->objectName().toStdString(), cell, lastRow_, stretch});
  return cell;
}

const Workload& SettingsForm::chosenWorkload() const {
  return workload_ != nullptr ? *builtInWorkloads().at(workload_->currentIndex()) : *loaded_;
}

void SettingsForm::showWhatMatters() {
  for (const Cell& cell : cells_) {
    const bool wanted = only_.empty() || std::ranges::count(only_, cell.name) > 0;
    cell.widget->setVisible(wanted && matters(cell.name, chosenWorkload()));
  }
}

void SettingsForm::showOnly(Names names) {
  only_ = std::move(names);
  for (const Cell& cell : cells_) {
    lastRow_->removeWidget(cell.widget);
    cell.row->removeWidget(cell.widget);
    (only_.empty() ? cell.row : lastRow_)->addWidget(cell.widget, cell.stretch);
  }
  showWhatMatters();
}

Names settingsAbout(const Scenario& lesson) {
  constexpr std::size_t few = 5;
  const Settings& settings = lesson.settings;
  const Scenario usual{.settings = defaultSettings()};
  Names names{settings.workload->family.countsUp ? "lock" : "workload", "workers"};
  if (!settings.faults.empty()) names.emplace_back("faults");
  for (const ChoiceSetting& setting : choiceSettings()) {
    if (setting.get(settings) != setting.get(usual.settings)) names.emplace_back(setting.name);
  }
  for (const auto use : {NumberSetting::Use::workload, NumberSetting::Use::randomFaults,
                         NumberSetting::Use::always}) {
    for (const NumberSetting& setting : numberSettings()) {
      if (setting.use == use && setting.name != "workers" &&
          matters(setting.name, *settings.workload) && setting.get(lesson) != setting.get(usual))
        names.emplace_back(setting.name);
    }
  }
  names.resize(std::min(names.size(), few));
  return names;
}

Names parameterNames() {
  Names names;
  for (const NumberSetting& setting : numberSettings()) {
    if (setting.parameter != nullptr) names.emplace_back(setting.name);
  }
  return names;
}

QWidget* SettingsForm::makeField(const std::string& name) {
  if (name == "lock") return makeLockField();
  if (name == "workload") {
    workload_ = new QComboBox;
    for (const auto& workload : builtInWorkloads()) {
      workload_->addItem(qt(workload->name()));
      workload_->setItemData(workload_->count() - 1,
                             plainTip(qt(translation(workload->version.summary))), Qt::ToolTipRole);
    }
    workload_->setMaxVisibleItems(workload_->count());
    connect(workload_, &QComboBox::currentIndexChanged, this, &SettingsForm::showWhatMatters);
    return workload_;
  }
  if (const auto choice = std::ranges::find(choiceSettings(), name, &ChoiceSetting::name);
      choice != choiceSettings().end()) {
    auto* box = new QComboBox;
    for (const std::string& word : choice->words) box->addItem(qt(word));
    box->setToolTip(qt(translation(choice->meaning)));
    choices_.emplace_back(&*choice, box);
    return box;
  }
  if (name == "faults") {
    faults_ = new QLineEdit;
    faults_->setPlaceholderText("restart server 1 at 50 ms; …");
    return faults_;
  }
  const NumberSetting& setting = *std::ranges::find(numberSettings(), name, &NumberSetting::name);
  auto* box = new NumberBox;
  box->setDecimals(setting.whole ? 0 : 9);
  box->setRange(setting.least, setting.most);
  box->setToolTip(qt(translation(setting.meaning)));
  numbers_.emplace_back(&setting, box);
  return box;
}

QString titleOfLock(const QString& name, const LockKind& lock) {
  if (lock.isBuiltIn()) return name;
  if (isRecordedProgram(lock)) return SettingsForm::tr("%1 (recorded)").arg(name);
  return (lock.program ? SettingsForm::tr("%1 (program)") : SettingsForm::tr("%1 (file)"))
      .arg(name);
}

QWidget* SettingsForm::makeLockField() {
  lock_ = new QComboBox;
  connect(lock_, &QComboBox::currentIndexChanged, this, [this](int index) {
    if (index < std::ssize(locks_)) chosenLock_ = locks_.at(index);
  });
  connect(lock_, &QComboBox::activated, this, [this](int index) {
    if (index < std::ssize(locks_)) return;
    listLocks(chosenLock_);
    emit workspace_->programRequested(this, [this](const LockKindPtr& lock) { takeProgram(lock); });
  });
  connect(workspace_, &Workspace::locksChanged, this, [this] {
    if (!chosenLock_) return;
    // A lock keeps its place in the workspace's list, also when it is edited.
    const auto place = std::ranges::find(locks_, chosenLock_) - locks_.begin();
    listLocks(isRecordedProgram(*chosenLock_) ? chosenLock_ : workspace_->locks().at(place));
  });
  return lock_;
}

void SettingsForm::listLocks(const LockKindPtr& chosen) {
  const QSignalBlocker quiet(lock_);
  locks_ = workspace_->locks();
  if (isRecordedProgram(*chosen)) locks_.push_back(chosen);
  lock_->clear();
  LockKindPtr found = locks_.front();
  for (const LockKindPtr& lock : locks_) {
    lock_->addItem(titleOfLock(qt(lock->name), *lock));
    lock_->setItemData(lock_->count() - 1, plainTip(qt(translation(lock->summary))),
                       Qt::ToolTipRole);
    if (lock->name != chosen->name || lock->isBuiltIn() != chosen->isBuiltIn()) continue;
    lock_->setCurrentIndex(lock_->count() - 1);
    found = lock;
  }
  chosenLock_ = found;
  lock_->addItem(tr("Choose a program…"));
  lock_->setMaxVisibleItems(lock_->count());
}

void SettingsForm::takeProgram(const LockKindPtr& program) {
  listLocks(program);
  // In a search each new branch starts a process, so a check begins with two workers.
  const bool isOfCheck = std::ranges::count(cells_, "stalls", &Cell::name) > 0;
  for (const auto& [setting, box] : numbers_) {
    if (isOfCheck && setting->name == "workers") box->setValue(std::min(box->value(), 2.0));
  }
}

void SettingsForm::load(const Scenario& scenario) {
  const Settings& settings = scenario.settings;
  loaded_ = settings.workload;
  if (workload_ != nullptr) workload_->setCurrentText(qt(loaded_->name()));
  showWhatMatters();
  if (lock_ != nullptr) listLocks(settings.lock);
  for (const auto& [choice, box] : choices_)
    box->setCurrentIndex(static_cast<int>(choice->get(settings)));
  if (faults_ != nullptr) {
    Names texts;
    for (const Fault& fault : settings.faults) texts.push_back(fault.text);
    faults_->setText(qt(joined(texts, "; ")));
  }
  for (const auto& [setting, box] : numbers_) box->setValue(setting->get(scenario));
}

Scenario SettingsForm::edited(Scenario scenario) const {
  Settings& settings = scenario.settings;
  changeWorkload(settings, &chosenWorkload());
  if (lock_ != nullptr) settings.lock = chosenLock_;
  for (const auto& [choice, box] : choices_) choice->put(settings, box->currentIndex());
  if (faults_ != nullptr) {
    settings.faults.clear();
    for (const QString& text : faults_->text().split(';')) {
      if (!text.trimmed().isEmpty()) settings.faults.push_back(parseFault(text.toStdString()));
    }
  }
  for (const auto& [setting, box] : numbers_) {
    box->interpretText();
    if (matters(setting->name, chosenWorkload())) setting->set(scenario, box->value());
  }
  checkTogether(settings);
  return scenario;
}

}  // namespace locklab::ui
