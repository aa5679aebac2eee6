#include <QMessageBox>

#include "formats/scenario_file.hpp"
#include "window/window_fixture.hpp"

namespace locklab::test {
namespace {

class Unsaved : public Window {
 protected:
  void openMine(const std::string& more) {
    window->files().open(ui::qt(folder.write("mine.toml", R"(
      title = "My title"
      question = "My question?"
      conclusion = "My conclusion."
      cure = "lua-release-stall"
      lock = "ttl"
    )" + more)));
    settle();
  }
  void openMyLesson() {
    openMine(R"(schedule = [{do = "run A until it is inside", say = "First say."},
                            {do = "stall A", say = "Second say."}])");
  }

  void changeTheLease() {
    click("edit");
    type("lease-ms", "400");
    answerDialog(QDialogButtonBox::Ok);
    settle();
    activate();
  }

  Scenario saved(bool confirmingAll = false) {
    const std::string path = folder.file(std::to_string(++saves) + ".toml");
    trigger("save");
    awaitDialog<QDialog>();
    if (confirmingAll) click("allTrue");
    answerDialog(QDialogButtonBox::Ok);
    answerFileDialog(path);
    window->files().open(ui::qt(path));
    settle();
    return findScenario(path);
  }

  static Names underReview(const Scenario& lesson) {
    Names texts;
    for (const Unreviewed& words : lesson.review) texts.push_back(words.text);
    return texts;
  }

  QList<QAction*> setAside() {
    auto* menu = window->findChild<QMenu*>("unsaved");
    emit menu->aboutToShow();
    return menu->actions();
  }

  void answer(QMessageBox::StandardButton button) {
    QTest::mouseClick(awaitDialog<QMessageBox>().button(button), Qt::LeftButton);
  }

  ScratchFolder folder;
  int saves = 0;
};

TEST_F(Unsaved, WordsSurviveAChangeOfSettingsAndAreShownOnlyOnceConfirmed) {
  openMyLesson();
  changeTheLease();
  EXPECT_EQ(underReview(saved()), (Names{"My title", "My question?", "My conclusion.",
                                         "lua-release-stall", "First say.", "Second say."}));
  EXPECT_THAT(banner(), Not(HasSubstr("My")));
  press(Qt::Key_PageDown);
  EXPECT_THAT(banner(), Not(HasSubstr("First say.")));

  const Scenario confirmed = saved(true);
  EXPECT_EQ(underReview(confirmed), Names{});
  EXPECT_EQ(confirmed.title + confirmed.conclusion + confirmed.cure + confirmed.schedule.at(1).say,
            "My titleMy conclusion.lua-release-stallSecond say.");
  EXPECT_EQ(confirmed.settings.lease, Millis{400});
  EXPECT_EQ(text("headline"), "My question?");
}

TEST_F(Unsaved, WordsSurviveABranch) {
  openMyLesson();
  press(Qt::Key_PageDown);
  click("cardA>crash");
  const Scenario lesson = saved();
  EXPECT_EQ(lesson.title + lesson.schedule.at(0).say, "My titleFirst say.");
  EXPECT_EQ(underReview(lesson),
            (Names{"My question?", "My conclusion.", "lua-release-stall", "Second say."}));
  EXPECT_EQ(underReview(saved(true)), Names{"Second say."});
  EXPECT_TRUE(window->close());
}

TEST_F(Unsaved, AChallengeSurvivesSavingAndAChangeOfSettings) {
  openMine("[challenge]\ngoal = 'My goal.'\nbreak = 'no-mis-delete'");
  EXPECT_EQ(saved().challenge.value_or(Challenge{}).goal, "My goal.");
  changeTheLease();
  EXPECT_THAT(underReview(saved()), testing::Contains("My goal."));
  EXPECT_EQ(saved(true).challenge.value_or(Challenge{}).target, InvariantId::noMisDelete);
}

TEST_F(Unsaved, ClosingAsksAboutMovesThatOtherLessonsHaveReplaced) {
  click("cardC>step");
  window->openLesson("no-lock");
  window->openLesson("holder-dies");
  EXPECT_FALSE(window->close());
  answer(QMessageBox::Cancel);
  EXPECT_FALSE(window->close());
  answer(QMessageBox::Save);
  answerDialog(QDialogButtonBox::Ok);
  auto* name = awaitDialog<QFileDialog>().findChild<QLineEdit*>("fileNameEdit");
  name->setText(ui::qt(folder.file("moves.toml")));
  QTest::keyClick(name, Qt::Key_Return);
  await([&] { return !window->isVisible(); });
  EXPECT_THAT(readFile(folder.file("moves.toml"), mebibyte), HasSubstr("step C"));
}

TEST_F(Unsaved, EveryBranchComesBackAfterOtherLessons) {
  clickEach({"cardC>step", "cardA>step"});
  const std::vector<Move> made = window->view().finishedRun()->schedule();
  clickEach({"restart", "cardB>step"});
  openLesson("no-lock");
  click("cardB>step");
  openLesson("ten-threads-wait");
  ASSERT_EQ(setAside().size(), 3);
  setAside().back()->trigger();
  settle();
  // As in a saved lesson, the workers take turns after them.
  std::vector<Move> first = window->view().finishedRun()->schedule();
  first.resize(2);
  EXPECT_EQ(first, made);
  EXPECT_EQ(window->unsavedWork().all().size(), 3U);
  EXPECT_FALSE(window->close());
  answer(QMessageBox::Discard);
  EXPECT_FALSE(window->isVisible());
}

TEST_F(Unsaved, ALockTextOutlivesAnExampleAndAStoppedWindow) {
  click("editorPage");
  QTest::keyClicks(&find("lockText"), "# my, own ");
  find<QPushButton>("examples").menu()->actions().back()->trigger();
  EXPECT_FALSE(find<QPlainTextEdit>("lockText").toPlainText().contains("# my, own"));
  window->unsavedWork().keepForNextLaunch();
  launch(serverUnderTest());
  ASSERT_TRUE(window->unsavedWork().takeFromLastLaunch());
  setAside().front()->trigger();
  EXPECT_TRUE(find<QPlainTextEdit>("lockText").toPlainText().contains("# my, own"));
  EXPECT_FALSE(window->close());
}

}  // namespace
}  // namespace locklab::test
