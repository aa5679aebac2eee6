#include "shell/menus.hpp"

#include <QActionGroup>
#include <QMenuBar>

#include "base/language.hpp"
#include "shell/course_editor.hpp"
#include "shell/course_export.hpp"
#include "shell/dialogs.hpp"
#include "shell/main_window.hpp"
#include "shell/saving.hpp"
#include "shell/welcome.hpp"

namespace locklab::ui {
namespace {

struct Menus {
  Q_DECLARE_TR_FUNCTIONS(Menus)
};

QAction* addCommand(QMenu* menu, const char* name, const QString& text,
                    const QList<QKeySequence>& keys, const std::function<void()>& command) {
  QAction* action = menu->addAction(text, menu, command);
  action->setObjectName(name);
  action->setShortcuts(keys);
  return action;
}

void addFileMenu(MainWindow& window) {
  QMenu* menu = window.menuBar()->addMenu(Menus::tr("&File"));
  addCommand(menu, "open", Menus::tr("&Open…"), {QKeySequence::Open}, [&] { window.askToOpen(); });
  addCommand(menu, "openFolder", Menus::tr("Open a &folder of lessons…"), {}, [&] {
    chooseFolderToOpen(&window, [&window](const QString& path) { window.files().open(path); });
  });
  addCommand(menu, "chooseProgram", Menus::tr("Choose a pro&gram…"), {}, [&] {
    Workspace& workspace = window.workspace();
    emit workspace.programRequested(&window, [&workspace](const LockKindPtr& program) {
      Scenario edited = workspace.scenario();
      requireLockIsTaken(*edited.settings.workload);
      edited.settings.lock = program;
      workspace.changeSettings(edited);
    });
  });
  QMenu* recent = menu->addMenu(Menus::tr("Open &recent"));
  recent->setObjectName("recent");
  QObject::connect(recent, &QMenu::aboutToShow, recent,
                   [&window, recent] { window.files().fillRecentMenu(*recent); });
  QMenu* unsaved = menu->addMenu(Menus::tr("&Bring back unsaved work"));
  unsaved->setObjectName("unsaved");
  QObject::connect(unsaved, &QMenu::aboutToShow, unsaved,
                   [&window, unsaved] { window.unsavedWork().fillMenu(*unsaved); });
  menu->addSeparator();
  addCommand(menu, "save", Menus::tr("&Save the lesson or lock…"), {QKeySequence::Save},
             [&] { window.isOnLockText() ? window.saveLock() : saveLesson(window); });
  addCommand(menu, "saveTrace", Menus::tr("Save the &trace…"), {{"Ctrl+Shift+S"}},
             [&] { saveTrace(window); });
  menu->addSeparator();
  addCommand(menu, "exportHandout", Menus::tr("Export a &handout (HTML)…"), {},
             [&] { exportHandout(window); });
  addCommand(menu, "exportCourse", Menus::tr("Export the cours&e (HTML)…"), {},
             [&] { exportCourse(window); });
  addCommand(menu, "exportMermaid", Menus::tr("Export a &Mermaid diagram…"), {},
             [&] { exportMermaid(window); });
  addCommand(menu, "exportCsv", Menus::tr("Export the events as &CSV…"), {},
             [&] { exportCsv(window); });
  addCommand(menu, "exportSvg", Menus::tr("Export the timeline as S&VG…"), {},
             [&] { exportTimeline(window, PictureFormat::svg); });
  addCommand(menu, "exportPng", Menus::tr("Export the timeline as &PNG…"), {},
             [&] { exportTimeline(window, PictureFormat::png); });
  menu->addSeparator();
  addCommand(menu, "quit", Menus::tr("&Quit"), {{"Ctrl+Q"}}, [&] { window.close(); });
}

void addRunMenu(MainWindow& window) {
  QMenu* menu = window.menuBar()->addMenu(Menus::tr("&Run"));
  const auto onPlayhead = [&window](void (Playhead::*command)()) {
    return [&window, command] {
      if (Playhead* playhead = window.view().playhead()) (playhead->*command)();
    };
  };
  const auto inStep = [&window](const std::function<void(StepView&)>& command) {
    return [&window, command] {
      if (window.page() == Page::step) command(window.stepView());
    };
  };
  addCommand(menu, "goNext", Menus::tr("&Next"), {Qt::Key_PageDown}, [&] { window.view().next(); });
  addCommand(menu, "goBack", Menus::tr("&Back"), {Qt::Key_PageUp}, [&] { window.view().back(); });
  addCommand(menu, "goToStart", Menus::tr("&Restart"), {{"Ctrl+R"}},
             onPlayhead(&Playhead::restart));
  addCommand(menu, "playOrPause", Menus::tr("&Play or pause"), {Qt::Key_F5},
             onPlayhead(&Playhead::togglePlay));
  addCommand(menu, "goToViolation", Menus::tr("Next &violation"), {Qt::Key_F8},
             [&] { window.view().goToNextViolation(); });
  menu->addSeparator();
  for (const WorkerId worker : firstWorkers(3)) {
    addCommand(menu, "", Menus::tr("Step %1").arg(qt(nameOf(worker))),
               {{QString("Alt+%1").arg(indexOf(worker) + 1)}},
               inStep([worker](StepView& step) { step.act({MoveKind::step, worker}); }));
  }
  addCommand(menu, "advanceClock", Menus::tr("Advance the &clock"), {{"Alt+0"}},
             inStep(&StepView::advanceClock));
  addCommand(menu, "toggleLog", Menus::tr("Show the command &log"), {{"Ctrl+L"}},
             inStep(&StepView::toggleLog));
  menu->addSeparator();
  addCommand(menu, "startJob", Menus::tr("&Start"), {{"Ctrl+Return"}, {"Ctrl+Enter"}},
             [&] { window.view().start(); });
  addCommand(menu, "stopJob", Menus::tr("S&top"), {Qt::Key_Escape}, [&] { window.view().stop(); });
  addCommand(menu, "editSettings", Menus::tr("&Edit the settings…"), {{"Ctrl+E"}},
             [&] { editSettings(&window, window.workspace()); });
  menu->addSeparator();
  addCommand(menu, "lessonAfter", Menus::tr("Next lesson"), {{"Ctrl+PgDown"}},
             [&] { window.openNeighbour(1); });
  addCommand(menu, "lessonBefore", Menus::tr("Previous lesson"), {{"Ctrl+PgUp"}},
             [&] { window.openNeighbour(-1); });
}

void addWriteMenu(MainWindow& window) {
  QMenu* menu = window.menuBar()->addMenu(Menus::tr("&Write"));
  addCommand(menu, "writeNarration", Menus::tr("Write the &narration"), {{"Ctrl+T"}}, [&] {
    window.showPage(Page::step);
    window.stepView().toggleNarration();
  });
  addCommand(menu, "writeCourse", Menus::tr("Write a &course…"), {}, [&] { editCourse(window); });
  addCommand(menu, "editThisLock", Menus::tr("Edit this &lock"), {{"Ctrl+Shift+E"}},
             [&] { window.editLock(); });
}

void addLanguageMenu(MainWindow& window) {
  // TRANSLATORS: Keep the English word beside yours, for those who cannot read yours.
  QMenu* menu = window.menuBar()->addMenu(Menus::tr("&Language"));
  auto* group = new QActionGroup(menu);
  for (const std::string& tag : languageTags()) {
    QAction* action = addCommand(menu, ("language-" + tag).c_str(), qt(languageName(tag)), {},
                                 [&window, tag] { emit window.languageChosen(qt(tag)); });
    group->addAction(action)->setCheckable(true);
    action->setChecked(tag == currentLanguage());
  }
}

void addViewMenu(MainWindow& window) {
  QMenu* menu = window.menuBar()->addMenu(Menus::tr("&View"));
  for (int index = 0; const QString& title : MainWindow::pageTitles()) {
    addCommand(menu, "", title, {{QString("Ctrl+%1").arg(index + 1)}},
               [&window, index] { window.showPage(static_cast<Page>(index)); });
    ++index;
  }
  menu->addSeparator();
  Look& look = window.workspace().look;
  addCommand(menu, "presenter", Menus::tr("&Presenter's view"), {Qt::Key_F6},
             [&] { look.setPresenting(!look.isPresenting()); });
  addCommand(menu, "revealFuture", Menus::tr("&Reveal or hide what comes next"), {Qt::Key_F7},
             [&] { look.setRevealsFuture(!look.revealsFuture()); });
  addCommand(menu, "language", Menus::tr("&Java-like code or C++"), {Qt::Key_F4}, [&] {
    look.setLanguage(look.language() == Language::java ? Language::cpp : Language::java);
  });
  addCommand(menu, "searchLessons", Menus::tr("&Search the lessons"), {QKeySequence::Find}, [&] {
    window.sidebar().show();
    window.sidebar().focusSearch();
  });
  menu->addSeparator();
  addCommand(menu, "larger", Menus::tr("&Larger"), {{"Ctrl++"}, {"Ctrl+="}},
             [&] { look.stepScale(1); });
  addCommand(menu, "smaller", Menus::tr("S&maller"), {{"Ctrl+-"}}, [&] { look.stepScale(-1); });
  addCommand(menu, "usualSize", Menus::tr("&Usual size"), {{"Ctrl+0"}}, [&] { look.setScale(1); });
  addCommand(menu, "dark", Menus::tr("Light or &dark"), {{"Ctrl+D"}},
             [&] { look.setDark(!look.isDark()); });
  addCommand(menu, "toggleSidebar", Menus::tr("Show or hide the l&essons"), {Qt::Key_F9},
             [&] { window.sidebar().setHidden(!window.sidebar().isHidden()); });
  addCommand(menu, "fullScreen", Menus::tr("&Full screen"), {Qt::Key_F11},
             [&] { window.setWindowState(window.windowState() ^ Qt::WindowFullScreen); });
}

void addHelpMenu(MainWindow& window) {
  QMenu* menu = window.menuBar()->addMenu(Menus::tr("&Help"));
  addCommand(menu, "welcome", Menus::tr("&Courses and terms…"), {Qt::Key_F2},
             [&] { showWelcome(window); });
  addCommand(menu, "legend", Menus::tr("&Reading the timeline"), {Qt::Key_F1}, [&] {
    showMessage(
        &window, Menus::tr("Reading the timeline"),
        Menus::tr("Lock lane: whose key Redis holds.\n"
                  "●  a command    ○  one that failed    ◆  one that broke an invariant\n"
                  "✕  a crash    △  an error in the work\n"
                  "Shaded bar: the worker is in the critical section. Dashed box: it is stalled.\n"
                  "Red box: two workers are in the critical section.\n"
                  "Red arrow: a mis-delete. ▼ on the counter: a lost update.\n"
                  "#2: the fencing token that a holder got, or sent to the store.\n"
                  "2≠3: the counter is 2 after 3 acknowledged writes. 3>2: past the limit.\n"
                  "↯ and a dashed line: a fault of the servers.\n\n"
                  "The wheel or + and − zoom, dragging or the arrow keys pan, 0 fits, a click "
                  "moves the cursor."));
  });
  addCommand(menu, "about", Menus::tr("&About"), {}, [&] {
    showMessage(
        &window, Menus::tr("Lock Lab %1").arg(LOCKLAB_VERSION),
        Menus::tr("Runs Redis locks on a real Redis and shows where they break. MIT licence."));
  });
}

}  // namespace

void addMenus(MainWindow& window) {
  addFileMenu(window);
  addRunMenu(window);
  addWriteMenu(window);
  addViewMenu(window);
  addLanguageMenu(window);
  addHelpMenu(window);
}

}  // namespace locklab::ui
