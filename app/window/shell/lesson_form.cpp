#include "shell/lesson_form.hpp"

#include <QFormLayout>

#include "base/errors.hpp"
#include "common/widgets.hpp"

namespace locklab::ui {
namespace {

QLineEdit* makeLine(const std::string& text) {
  auto* line = new QLineEdit;
  line->setMaxLength(std::numeric_limits<int>::max());
  line->setText(qt(text));
  line->setCursorPosition(0);
  line->setToolTip(plainTip(line->text()));
  return line;
}

}  // namespace

LessonForm::LessonForm(Scenario draft) : draft_(std::move(draft)) {
  auto* fields = new QFormLayout;
  const auto addField = [&](const QString& label, std::string Scenario::* member,
                            Unreviewed::Part part) {
    const bool underReview = std::ranges::count(draft_.review, part, &Unreviewed::part) > 0;
    if (underReview && (draft_.*member).empty()) return;
    fields_.emplace_back(member, makeLine(draft_.*member));
    fields->addRow(label, fields_.back().second);
  };
  addField(tr("Title"), &Scenario::title, Unreviewed::Part::title);
  addField(tr("Opening question"), &Scenario::question, Unreviewed::Part::question);
  addField(tr("What to conclude"), &Scenario::conclusion, Unreviewed::Part::conclusion);
  QBoxLayout* all = column({fields});
  if (!draft_.review.empty()) all->addWidget(makeReview(), 1);
  holding(this, all);
}

QWidget* LessonForm::makeReview() {
  auto* list = new QFormLayout;
  QPushButton* tickAll = makeButton("allTrue", tr("Tick all"), "small");
  tickAll->setAutoDefault(false);
  for (const Unreviewed& words : draft_.review) {
    const Row line{makeLine(words.text), new QCheckBox(tr("Still true"))};
    line.text->setObjectName(QString("review%1").arg(rows_.size()));
    line.stillTrue->setObjectName(QString("stillTrue%1").arg(rows_.size()));
    line.stillTrue->setEnabled(Scenario(draft_).confirm(words));
    if (!line.stillTrue->isEnabled())
      line.stillTrue->setToolTip(tr("This lesson has no place for it any more"));
    connect(tickAll, &QPushButton::clicked, line.stillTrue,
            [box = line.stillTrue] { box->setChecked(box->isEnabled()); });
    list->addRow(makeLabel("", captionOf(words)), row({{line.text, 1}, line.stillTrue}));
    rows_.push_back(line);
  }
  QLabel* note = makeParagraph(
      "body", tr("To review: these words were written for another run. Tick those that are still "
                 "true. The others are saved too, but are not shown. Empty a text to remove it."));
  note->setObjectName("reviewNote");
  QScrollArea* area = makeScrolling(holding(new QWidget, list));
  area->setMinimumSize(fontMetrics().height() * 68, fontMetrics().height() * 16);
  return holding(new QWidget, column({row({{note, 1}, tickAll}), {area, 1}}));
}

QString LessonForm::captionOf(const Unreviewed& words) const {
  const bool placed = words.beat >= 0 && words.beat < std::ssize(draft_.schedule);
  const QString line = qt(shortened(placed ? draft_.schedule[words.beat].text : words.about, 36));
  const std::array captions{tr("Title"),
                            tr("Opening question"),
                            tr("What to conclude"),
                            tr("Cure"),
                            tr("Challenge: break %1").arg(qt(words.about)),
                            tr("After “%1”").arg(line)};
  return captions.at(static_cast<std::size_t>(words.part));
}

Scenario LessonForm::lesson() const {
  Scenario lesson = draft_;
  for (const auto& [member, field] : fields_) lesson.*member = field->text().toStdString();
  lesson.review.clear();
  for (std::size_t index = 0; index < rows_.size(); ++index) {
    Unreviewed words = draft_.review[index];
    words.text = rows_[index].text->text().trimmed().toStdString();
    if (words.text.empty()) continue;
    if (!rows_[index].stillTrue->isChecked()) {
      lesson.review.push_back(words);
    } else if (!lesson.confirm(words)) {
      throw InputError(tr("Two texts are ticked for: %1").arg(captionOf(words)).toStdString());
    }
  }
  return lesson;
}

}  // namespace locklab::ui
