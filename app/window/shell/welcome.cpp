#include "shell/welcome.hpp"

#include <QDialog>
#include <QFormLayout>

#include "shell/course_editor.hpp"

namespace locklab::ui {
namespace {

struct Welcome {
  Q_DECLARE_TR_FUNCTIONS(Welcome)
};

QLayout* makeTerms() {
  const std::array<std::pair<QString, QString>, 7> terms{{
      {Welcome::tr("Distributed lock"),
       Welcome::tr("A key in Redis. The worker that sets it holds the lock.")},
      {Welcome::tr("Worker"), Welcome::tr("A thread of the application: A, B, C.")},
      {Welcome::tr("Critical section"),
       Welcome::tr("The code that only one worker at a time should run.")},
      {Welcome::tr("TTL (lease)"),
       Welcome::tr("Time to live. When it ends, Redis deletes the key.")},
      {Welcome::tr("Atomic"),
       Welcome::tr("One step: no other command can run in the middle of it.")},
      {Welcome::tr("Stall, crash"),
       Welcome::tr("A stalled worker pauses, as in a long GC pause. A crashed one never goes on.")},
      {Welcome::tr("Invariant"),
       Welcome::tr("A rule that must always hold, such as mutual exclusion.")},
  }};
  auto* list = new QFormLayout;
  for (const auto& [term, meaning] : terms)
    list->addRow(makeLabel("strong", term), makeLabel("", meaning));
  return list;
}

}  // namespace

void showWelcome(MainWindow& window) {
  auto* dialog = new QDialog(&window);
  dialog->setWindowTitle(Welcome::tr("Courses and terms"));
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  auto* choices = new QFormLayout;
  const auto offer = [&](const std::string& name, const QString& title, const QString& summary,
                         const std::function<void()>& chosen) {
    QPushButton* button =
        makeButton(name.c_str(), plainCaption(qt(shortened(title.toStdString(), 60))),
                   choices->rowCount() == 0 ? "primary" : "");
    QObject::connect(button, &QPushButton::clicked, dialog, [dialog, chosen] {
      dialog->accept();
      chosen();
    });
    choices->addRow(button, makeLabel("", qt(shortened(summary.toStdString(), 110))));
  };
  const CourseGuide& guide = window.guide();
  if (const CoursePlan* plan = guide.plan(); plan != nullptr && !guide.stopAt(1).empty()) {
    offer("resume", Welcome::tr("Resume"),
          Welcome::tr("%1, at lesson %2.").arg(qt(plan->title)).arg(guide.place() + 1),
          [&window] { window.openStop(window.guide().stopAt(0)); });
  }
  for (std::size_t index = 0; const CoursePlan& plan : guide.plans()) {
    offer(plan.name, qt(plan.title), qt(plan.summary),
          [&window, index] { window.startCourse(index); });
    ++index;
  }
  offer("browse", Welcome::tr("No course"),
        Welcome::tr("Choose lessons yourself. Each leads on to its cure."),
        [&window] { window.startCourse(std::nullopt); });
  offer("write", Welcome::tr("Write a course…"),
        Welcome::tr("Put your own lessons and built-in ones in order."),
        [&window] { editCourse(window); });
  holding(dialog,
          column({makeLabel("headline", Welcome::tr("See how Redis locks break")),
                  makeLabel("body", Welcome::tr("Each lesson asks a question. Page Down goes on, "
                                                "and Page Up goes back. F6 is for a projector.")),
                  choices, makeLabel("caption", Welcome::tr("TERMS")), makeTerms()},
                 10),
          18, 14);
  dialog->open();
}

}  // namespace locklab::ui
