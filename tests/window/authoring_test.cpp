#include <QMenuBar>
#include <QMessageBox>
#include <QSettings>

#include "base/language.hpp"
#include "formats/scenario_file.hpp"
#include "shell/window_keeper.hpp"
#include "window/window_fixture.hpp"

namespace locklab::test {
namespace {

class Authoring : public Window {
 protected:
  void TearDown() override { QSettings().clear(); }

  void open(const std::string& nameOrPath) {
    window->files().open(ui::qt(nameOrPath));
    settle();
  }

  /// As if it were selected and typed over.
  void replaceInLock(const QString& old, const QString& typed) {
    auto& editor = find<QPlainTextEdit>("lockText");
    editor.moveCursor(QTextCursor::Start);
    ASSERT_TRUE(editor.find(old)) << old.toStdString();
    QTest::keyClicks(&editor, typed);
    settle();
  }

  Names violated() { return violatedNames(window->view().finishedRun()->statuses()); }

  ScratchFolder folder;
};

TEST_F(Authoring, ARaceSteppedByHandSavesWithItsNarration) {
  openLesson("no-lock");
  clickEach({"cardB>step", "cardA>step", "narrate"});
  type("narration", "A reads too.");
  EXPECT_EQ(text("body"), "A reads too.");
  expectEverythingFits();
  press(Qt::Key_PageUp, {}, 2);
  type("narration", "Who wins?");
  press(Qt::Key_Return);
  type("narration", "B reads <first>.");
  EXPECT_THAT(window->view().handout()(), HasSubstr("A reads too."));
  click("saveNarrated");
  answerDialog(QDialogButtonBox::Ok);
  answerFileDialog(folder.file("race.toml"));
  EXPECT_TRUE(window->unsavedWork().all().empty());
  open(folder.file("race.toml"));
  EXPECT_EQ(text("headline"), "Who wins?");
  press(Qt::Key_PageDown);
  EXPECT_EQ(text("body"), "B reads <first>.");
  press(Qt::Key_PageDown);
  EXPECT_EQ(text("body"), "A reads too.");
}

TEST_F(Authoring, NarratingAnyStepOfALessonKeepsItsOtherWords) {
  const Scenario original = window->workspace().scenario();
  const int length = window->view().playhead()->length();
  trigger("writeNarration");
  for (int step = 1; step < length; ++step) {
    window->view().playhead()->moveTo(step);
    QTest::keyClicks(&find("narration"), QString(" (%1)").arg(step));
  }
  const Scenario lesson = window->stepView().scenarioToSave();
  EXPECT_EQ(lesson.question, original.question);
  EXPECT_EQ(lesson.conclusion, original.conclusion);
  EXPECT_TRUE(lesson.review.empty());
  for (int step = 1; step < length; ++step)
    EXPECT_THAT(lesson.schedule.at(step - 1).say, testing::EndsWith(fmt::format("({})", step)));
  openLesson("no-lock");
  EXPECT_EQ(window->unsavedWork().all().size(), 1U);
}

TEST_F(Authoring, ACourseIsWrittenThenFollowedByTheClickerAndResumed) {
  const std::string own = folder.write("own.toml", "title = 'Mine & yours'\nworkers = 1");
  trigger("writeCourse");
  type("courseTitle", "Week 1");
  auto& library = find<QListWidget>("library");
  library.setCurrentItem(library.findItems("·  no-lock", Qt::MatchEndsWith).at(0));
  clickEach({"addLesson", "addLesson", "addFile"});
  auto* name = awaitDialog<QFileDialog>().findChild<QLineEdit*>("fileNameEdit");
  name->setText(ui::qt(own));
  QTest::keyClick(name, Qt::Key_Return);
  click("earlier");
  answerDialog(QDialogButtonBox::Save);
  answerFileDialog(folder.file("course.toml"));
  const auto& list = find<QListWidget>("lessons");
  EXPECT_EQ(list.item(0)->text(), "▾ WEEK 1");
  EXPECT_EQ(list.item(2)->text(), "2. Mine & yours");
  Names visited;
  for (int presses = 0; presses < 200 && visited.size() < 3; ++presses) {
    if (std::ssize(visited) == window->guide().place())
      visited.push_back(window->workspace().scenario().name);
    EXPECT_EQ(list.currentRow(), window->guide().place() + 1);
    press(Qt::Key_PageDown);
  }
  EXPECT_EQ(visited, (Names{"no-lock", "own", "no-lock"}));
  clickIndex(find<QListWidget>("lessons"), 2);
  window = std::make_unique<ui::MainWindow>(serverUnderTest());
  window->resume();
  EXPECT_EQ(window->workspace().scenario().title, "Mine & yours");
  EXPECT_TRUE(window->guide().isOnAdoptedCourse());
}

TEST_F(Authoring, ALessonThatHasGoneFromACourseIsReported) {
  folder.write("1.toml", "workers = 1");
  const std::string second = folder.write("2.toml", "workers = 2");
  open(folder.path());
  std::filesystem::remove(second);
  trigger("lessonAfter");
  EXPECT_THAT(awaitDialog<QMessageBox>().text().toStdString(), HasSubstr("2.toml"));
}

TEST_F(Authoring, TheLessonPlaysOnTheEditedLockAsItIsTyped) {
  const Names before = violated();
  click("editLock");
  EXPECT_EQ(violated(), before);
  EXPECT_EQ(window->page(), ui::Page::step);
  expectEverythingFits();
  replaceInLock(" NX", " ");
  EXPECT_THAT(violated(), testing::Contains("mutual-exclusion"));
  EXPECT_NE(violated(), before);
  EXPECT_EQ(position(), window->view().playhead()->length());
  click("closeEditor");
  openLesson("watchdog-renews");
  EXPECT_FALSE(find("editLock").isEnabled());
  click("editorPage");
  EXPECT_FALSE(find<QPlainTextEdit>("lockText").toPlainText().contains("NX"));
}

TEST_F(Authoring, AStudentSeesWhichChecksPassAndACounterexample) {
  openLesson("make-it-release");
  click("start");
  EXPECT_EQ(text("check1>mark"), "✗");
  EXPECT_THAT(text("check1>why"), HasSubstr("gave up"));
  EXPECT_EQ(text("check5>mark"), "✓");
  expectEverythingFits();
  click("check1>open");
  EXPECT_GT(window->view().finishedRun()->scene.totals.gaveUp, 0);
  click("homeworkPage");
  replaceInLock("DEL {token}", "DEL {key}");
  EXPECT_EQ(text("check5>mark"), "?");
  openLesson("make-it-release");
  click("start");
  EXPECT_THAT(text("headline"), HasSubstr("Every check passes"));
}

TEST_F(Authoring, ASolvedChallengeSavesWithItsGoalAndItsMoves) {
  openLesson("challenge-lose-one");
  const Scenario level = window->workspace().scenario();
  for (int moves = 0; moves < 20 && !window->stepView().solutionText(); ++moves) {
    for (const WorkerId worker : firstWorkers(2)) {
      window->stepView().act({MoveKind::step, worker});
      settle();
    }
    window->stepView().advanceClock();
    settle();
  }
  click("saveSolution");
  answerFileDialog(folder.file("solved.toml"));
  EXPECT_EQ(Grader(serverUnderTest())
                .grade(findAssignment(level.name), readFile(folder.file("solved.toml"), mebibyte),
                       "solved.toml", {})
                .result(),
            GradeResult::passed);
  open(folder.file("solved.toml"));
  EXPECT_EQ(text("headline"), level.challenge.value_or(Challenge{}).goal);
  window->view().playhead()->moveTo(window->view().playhead()->length());
  EXPECT_THAT(text("headline"), HasSubstr("Solved in"));
}

TEST_F(Authoring, AnotherLanguageKeepsThePlaceAndTheUnsavedWork) {
  ui::WindowKeeper keeper(serverUnderTest());
  const auto choose = [&](const char* action) {
    const ui::MainWindow* old = &keeper.window();
    old->findChild<QAction*>(action)->trigger();
    await([&] { return &keeper.window() != old && !keeper.window().isBusy(); });
  };
  keeper.window().openCourse(findCourse("tour"));
  await([&] { return !keeper.window().isBusy(); });
  keeper.window().stepView().act({MoveKind::step, workerAt(1)});
  await([&] { return !keeper.window().isBusy(); });
  QTest::keyClicks(keeper.window().findChild<QWidget*>("lockText"), "# mine ");
  choose("language-zh-CN");
  EXPECT_EQ(currentLanguage(), "zh-CN");
  EXPECT_EQ(ui::WindowKeeper::rememberedLanguage(), "zh-CN");
  EXPECT_EQ(keeper.window().menuBar()->actions().front()->text(), ui::qt(translation("&File")));
  choose("language-en");
  EXPECT_TRUE(keeper.window().guide().isOnAdoptedCourse());
  EXPECT_EQ(keeper.window().view().playhead()->position(), 1);
  EXPECT_EQ(keeper.window().view().finishedRun()->moves.front().move.worker, workerAt(1));
  EXPECT_EQ(keeper.window().unsavedWork().all().size(), 2U);
}

}  // namespace
}  // namespace locklab::test
