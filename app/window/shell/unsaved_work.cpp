#include "shell/unsaved_work.hpp"

#include <QSettings>

#include "base/language.hpp"
#include "formats/scenario_file.hpp"

namespace locklab::ui {
namespace {

constexpr auto unsavedKey = "unsavedWork";

}  // namespace

Scenario UnsavedWork::Item::lesson() const {
  return parseScenario(text.toStdString(), path.toStdString());
}

UnsavedWork::UnsavedWork(StepView& step, LockEditor& editor) : step_(&step), editor_(&editor) {
  connect(step_, &StepView::setAside, this,
          [this](const Scenario& lesson) { items_.push_back(itemOf(lesson)); });
  connect(editor_, &LockEditor::setAside, this,
          [this](const QString& text) { items_.push_back(itemOfLock(text)); });
}

UnsavedWork::Item UnsavedWork::itemOf(const Scenario& lesson) {
  const std::string name = lesson.name.empty() ? "lesson" : lesson.name;
  return {
      false,
      qt(translatedPlural("{} move in {}", "{} moves in {}", std::ssize(lesson.schedule), name)),
      qt((lesson.folder / (name + ".toml")).string()), qt(scenarioText(lesson))};
}

UnsavedWork::Item UnsavedWork::itemOfLock(const QString& text) {
  return {true,
          qt(translatedPlural("A lock file of {} line", "A lock file of {} lines",
                              text.trimmed().count('\n') + 1)),
          {},
          text};
}

std::vector<UnsavedWork::Item> UnsavedWork::all() const {
  std::vector<Item> everything = items_;
  for (const Scenario& lesson : step_->unsavedLessons()) everything.push_back(itemOf(lesson));
  if (editor_->isModified()) everything.push_back(itemOfLock(editor_->text()));
  return everything;
}

void UnsavedWork::forget(const Item& item) {
  if (std::ranges::count(items_, item) == 0 && !item.isLock) step_->setAsideUnsaved();
  std::erase(items_, item);
  if (item.isLock && item.text == editor_->text()) editor_->setSaved();
}

void UnsavedWork::giveUpAll() {
  step_->setAsideUnsaved();
  editor_->setSaved();
  items_.clear();
}

void UnsavedWork::takeOver(UnsavedWork& other) {
  other.step_->setAsideUnsaved();
  items_ = std::move(other.items_);
}

void UnsavedWork::fillMenu(QMenu& menu) {
  menu.clear();
  for (const Item& item : items_ | std::views::reverse)
    menu.addAction(plainCaption(item.caption), this, [this, item] { emit chosen(item); });
  if (menu.isEmpty()) menu.addAction(tr("Nothing has been set aside"))->setEnabled(false);
}

void UnsavedWork::keepForNextLaunch() const {
  QSettings settings;
  // Another window may have left its own.
  QVariantList kept = settings.value(unsavedKey).toList();
  for (const Item& item : all())
    kept.push_back(QVariantList{item.isLock, item.caption, item.path, item.text});
  if (!kept.isEmpty()) settings.setValue(unsavedKey, kept);
}

bool UnsavedWork::takeFromLastLaunch() {
  QSettings settings;
  const QVariantList kept = settings.value(unsavedKey).toList();
  for (const QVariant& each : kept) {
    const QVariantList fields = each.toList();
    items_.push_back({fields.value(0).toBool(), fields.value(1).toString(),
                      fields.value(2).toString(), fields.value(3).toString()});
  }
  settings.remove(unsavedKey);
  return !kept.isEmpty();
}

}  // namespace locklab::ui
