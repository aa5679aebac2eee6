#include "homework_page/homework_view.hpp"

#include "common/verdict_panel.hpp"
#include "formats/file_kind.hpp"

namespace locklab::ui {

HomeworkView::HomeworkView(Workspace& workspace, LockEditor& editor)
    : View(workspace), editor_(&editor), grader_(workspace.program) {
  holding(this, column({banner_,
                        {splitting(Qt::Horizontal, panelOf(editorPlace_), 54, checks_, 46), 1}}));
  connect(editor_, &LockEditor::edited, this, &HomeworkView::invite);
  connect(&jobs_, &Jobs::failed, this, [this](const QString& why) {
    controls_->setRunning(false);
    presentFailure(tr("The checks could not start."), why);
  });
}

void HomeworkView::open(const Assignment& assignment, const QString& source) {
  assignment_ = assignment;
  source_ = source;
  invite();
}

void HomeworkView::takeOver(const HomeworkView& old) {
  const std::string source = old.source_.toStdString();
  if (!source.empty()) open(isPath(source) ? old.assignment_ : findAssignment(source), old.source_);
}

void HomeworkView::invite() {
  if (source_.isEmpty()) return;
  jobs_.abandon();
  controls_->setRunning(false);
  grade_ = ungraded(assignment_);
  presentChecks();
  say(Tone::question, qt(assignment_.title));
}

void HomeworkView::say(Tone tone, const QString& headline) {
  banner_->say(tone, headline, qt(assignment_.goal), {},
               {{"startAgain", tr("Start again"),
                 [this] { emit restartRequested(qt(assignment_.start)); }}});
}

void HomeworkView::start() {
  if (isBusy()) return;
  invite();
  if (!editor_->lock()) {
    say(Tone::bad, tr("The lock file has an error, which is marked at its line."));
    return;
  }
  controls_->setRunning(true);
  say(Tone::plain, tr("Running the checks…"));
  jobs_.start([this, assignment = assignment_,
               text = editor_->text().toStdString()](const Jobs::Context& job) {
    return [this, grade = grader_.grade(assignment, text, "my-lock.toml",
                                        {.mostTime = Grader::usualTimeLimit, .stop = job.stop})] {
      adopt(grade);
    };
  });
}

void HomeworkView::adopt(Grade grade) {
  controls_->setRunning(false);
  grade_ = std::move(grade);
  presentChecks();
  if (grade_.result() == GradeResult::passed) {
    say(Tone::good, tr("Every check passes. Save the lock file, and hand it in."));
    return;
  }
  say(Tone::bad,
      tr("Checks passed: %1 of %2.").arg(grade_.passedCount()).arg(grade_.checks.size()));
  editor_->markBlamedLine(qt(grade_.reason()));
}

std::shared_ptr<const Run> HomeworkView::finishedRun() const {
  const CheckGrade* first = grade_.firstNotPassed();
  return first != nullptr ? first->counterexample : nullptr;
}

void HomeworkView::presentChecks() {
  QBoxLayout* cards = column({}, 4);
  for (int number = 1; const CheckGrade& each : grade_.checks) {
    QWidget* card = makeCard(each);
    card->setObjectName(QString("check%1").arg(number++));
    cards->addWidget(card);
  }
  cards->addStretch();
  // A button of the old list may be what has led here.
  checks_->takeWidget()->deleteLater();
  QWidget* list = holding(new QWidget, cards);
  list->setProperty("plain", true);
  checks_->setWidget(list);
  list->setAutoFillBackground(false);
}

QWidget* HomeworkView::makeCard(const CheckGrade& shown) {
  // In the order of GradeResult.
  constexpr std::array statuses{Status::holds, Status::violated, Status::unknown};
  QLabel* mark = makeLabel("headline");
  mark->setObjectName("mark");
  showStatus(mark, statuses.at(static_cast<std::size_t>(shown.result)));
  QLabel* title = makeParagraph("strong", qt(shown.title));
  title->setAlignment(Qt::AlignLeft | Qt::AlignVCenter);
  QBoxLayout* all = column({row({mark, {title, 1}})}, 4);
  if (&shown == grade_.firstNotPassed() && !shown.why.empty()) {
    QLabel* why = makeParagraph("", asSentence(qt(shown.why)));
    why->setObjectName("why");
    all->addWidget(why);
  }
  if (&shown == grade_.firstNotPassed() && shown.counterexample) {
    QPushButton* open = makeButton("open", tr("Open the counterexample in Step"), "small");
    connect(open, &QPushButton::clicked, this,
            [this, run = shown.counterexample, title = tr("Not passed: %1").arg(qt(shown.title))] {
              emit workspace_->runRequested(run, title);
            });
    all->addLayout(row({{}, open}));
  }
  return holding(makePanel(), all, 12, 6);
}

}  // namespace locklab::ui
