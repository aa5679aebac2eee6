#include <QToolTip>
#include <csignal>
#include "formats/scenario_file.hpp"
#include "window/window_fixture.hpp"

namespace locklab::test {
namespace {

TEST_F(Window, NextAloneShowsWhyTtlMisDeletesAndLuaReleaseDoesNot) {
  EXPECT_THAT(text("headline"), HasSubstr("Can it still delete somebody else's?"));
  for (int step = 0; step < 10; ++step) click("next");
  EXPECT_EQ(text("headline"), "Mis-delete: A deleted B's lock.");
  EXPECT_THAT(text("body"), HasSubstr("The check and the DEL are not atomic."));
  EXPECT_EQ(find<ui::CodeView>("cardA>code").markedText(), "redis(\"DEL\", key);");
  EXPECT_EQ(text("cardA>last"), "DEL lock → 1");
  EXPECT_EQ(text("cardB>state"), "in the critical section");
  EXPECT_EQ(find("redis").accessibleDescription(),
            "lock (no key) A deleted it; it was B's\nB believes it holds the lock");
  EXPECT_EQ(text("no-mis-delete") + text("no-lost-update"), "✗✓");
  click("back");
  EXPECT_EQ(text("no-mis-delete"), "✓");

  press(Qt::Key_PageDown, {}, 11 + 1 + 9);
  EXPECT_EQ(window->workspace().scenario().name, "lua-release-stall");
  EXPECT_THAT(banner(), HasSubstr("A's script returns 0: it deletes nothing."));
}

TEST_F(Window, EachSteppedLessonGoesFromItsQuestionToItsConclusion) {
  for (const Chapter& chapter : course()) {
    for (const Scenario& lesson : chapter.lessons) {
      if (lesson.mode == Mode::live || !lesson.expectation) continue;
      SCOPED_TRACE(lesson.name);
      openLesson(lesson.name);
      std::string said = banner();
      while (position() < window->view().playhead()->length()) {
        expectEverythingFits();
        press(Qt::Key_PageDown);
        said += banner();
      }
      expectEverythingFits();
      EXPECT_THAT(said, testing::StartsWith(lesson.question));
      for (const Directive& line : lesson.schedule) EXPECT_THAT(said, HasSubstr(line.say));
      EXPECT_EQ(text("body"), lesson.conclusion);
      const locklab::Run& run = *window->view().finishedRun();
      const Reading last = run.settings.workload->read(run.settings, run.scene.factCounts);
      const Reading peak = window->view().timelines().front()->timelineData()->peak;
      const bool hasLimit = run.settings.workload->family.gauge.wrongSign == ">";
      EXPECT_EQ(text("counter"), grouped(hasLimit ? std::max(last.value, peak.value) : last.value));
      for (const auto& [name, total] : lesson.expectation->totals)
        EXPECT_EQ(namedTotals(run).at(name), total);
      for (const Invariant& rule : invariantsOf(lesson.settings)) {
        EXPECT_EQ(text(ui::qt(rule.name)),
                  lesson.expectation->violated[indexOf(rule.id)] ? "✗" : "✓");
      }
      if (lesson.cure.empty()) continue;
      click("cure");
      EXPECT_EQ(window->workspace().scenario().name, lesson.cure);
    }
  }
}

TEST_F(Window, ActingInThePastBranchesAndTheNarrationStaysTrue) {
  press(Qt::Key_PageDown, {}, 5);
  click("cardA>step");
  EXPECT_EQ(banner(), "A deletes its own lock. DEL lock → 1");
  EXPECT_FALSE(find("cardA>step").isEnabled());
  while (find("next").isEnabled()) click("next");
  EXPECT_EQ(text("headline"), "Every invariant held in this run.");
  EXPECT_THAT(text("body"), Not(HasSubstr("Broken")));

  pick("branch", "The first run");
  click("nextViolation");
  EXPECT_EQ(text("headline"), "Mis-delete: A deleted B's lock.");
  EXPECT_EQ(find<QComboBox>("branch").count(), 2);
}

TEST_F(Window, ALineOfTheLessonThatWasCutShortIsNotNarrated) {
  press(Qt::Key_PageDown, {}, 4);
  click("cardA>crash");
  press(Qt::Key_PageUp);
  EXPECT_EQ(banner(), "A writes 1 to the counter. SET counter 1 → OK");
  press(Qt::Key_PageUp, {}, 3);
  EXPECT_THAT(text("body"), HasSubstr("The key holds A's name"));
}

TEST_F(Window, TheCardsMakeEveryKindOfMove) {
  EXPECT_FALSE(find("advance").isEnabled());
  clickEach({"cardB>step", "cardB>stall", "advance", "cardC>step", "cardC>error", "cardB>stall",
             "cardB>crash"});
  Names moves;
  for (const Move& move : window->view().finishedRun()->schedule()) moves.push_back(textOf(move));
  EXPECT_EQ(moves, (Names{"step B", "stall B", "advance the clock", "step C", "fail C", "resume B",
                          "crash B"}));
  EXPECT_THAT(find("advance").toolTip().toStdString(), HasSubstr("C is ready to run"));
  press(Qt::Key_3, Qt::AltModifier);
  EXPECT_EQ(text("cardC>last"), "GET lock → C");
}

TEST_F(Window, PressesMadeWhileRedisIsAskedAreNotLost) {
  for (int times = 0; times < 2; ++times) clickOnly("cardB>step");
  settle();
  EXPECT_EQ(text("cardB>last"), "GET counter → nil");
}

TEST_F(Window, TheTimelineZoomsPansHoversAndMovesTheCursor) {
  auto& timeline = find<ui::TimelineView>("timeline");
  QTest::mouseClick(timeline.viewport(), Qt::LeftButton, {}, timeline.pointOf(workerAt(1), 8));
  EXPECT_EQ(position(), 8);
  const QPoint dot = timeline.pointOf(workerAt(1), 8);
  QHelpEvent hover(QEvent::ToolTip, dot, timeline.mapToGlobal(dot));
  QApplication::sendEvent(timeline.viewport(), &hover);
  EXPECT_THAT(QToolTip::text().toStdString(), HasSubstr("SET lock B NX PX 250 → OK"));

  const double whole = timeline.view().span();
  clickEach({"zoomIn", "zoomIn"});
  EXPECT_LT(timeline.view().span(), whole / 2);
  const double first = timeline.view().first;
  QTest::mousePress(timeline.viewport(), Qt::LeftButton, {}, dot);
  QTest::mouseMove(timeline.viewport(), dot - QPoint(200, 0));
  QTest::mouseRelease(timeline.viewport(), Qt::LeftButton, {}, dot - QPoint(200, 0));
  EXPECT_GT(timeline.view().first, first + 1);
  EXPECT_EQ(position(), 8);
  click("fit");
  EXPECT_DOUBLE_EQ(timeline.view().span(), whole);
}

TEST_F(Window, TheLogFollowsTheCursorAndFilters) {
  click("showLog");
  press(Qt::Key_F8);
  auto& log = find<QTableView>("log");
  EXPECT_EQ(columnOf("log", 2).at(log.currentIndex().row()), "✗ DEL lock → 1");
  type("logFilter", "set counter");
  EXPECT_EQ(columnOf("log", 1), (Names{"A", "B", "C"}));
  clickIndex(log, 0);
  EXPECT_EQ(position(), 4);
}

TEST_F(Window, PlayRunsToTheEndAndTheScrubberGoesBack) {
  pick("speed", "16× speed");
  click("play");
  await([&] { return !window->view().playhead()->isPlaying(); });
  EXPECT_EQ(position(), 20);
  QTest::keyClick(&find("scrubber"), Qt::Key_Left);
  EXPECT_EQ(position(), 19);
  click("restart");
  EXPECT_EQ(position(), 0);
}

TEST_F(Window, EditingSettingsDropsTheLessonsWordsAndManyWorkersFoldIntoAList) {
  click("edit");
  type("faults", "crash Z after its read");
  answerDialog(QDialogButtonBox::Ok);
  EXPECT_THAT(text("complaint"), HasSubstr("names Z"));
  type("faults", "");
  type("workers", "30");
  answerDialog(QDialogButtonBox::Ok);
  settle();
  EXPECT_THAT(text("headline"), Not(HasSubstr("?")));
  EXPECT_EQ(columnOf("workers", 0).back(), "AD");
  clickIndex(find<QTableView>("workers"), 27);
  click("cardAB>step");
  EXPECT_EQ(text("cardAB>last"), "SET lock AB NX PX 250 → OK");
  expectEverythingFits();
}

TEST_F(Window, ALongRunCanBeStoppedAndSteppedAsFarAsItGot) {
  click("edit");
  type("rounds", "300000");
  answerDialog(QDialogButtonBox::Ok);
  await([&] { return text("headline") == "Playing the run on Redis…"; });
  clickEach({"stop", "next"});
  EXPECT_EQ(text("cardA>last"), "SET lock A NX PX 250 → OK");
}

TEST_F(Window, AServerKilledUnderStepIsAMessageAndTheNextMoveGoesOn) {
  click("cardB>step");
  for (const pid_t server : childrenOf(getpid())) kill(server, SIGKILL);
  click("cardC>step");
  EXPECT_THAT(banner(), testing::ContainsRegex("That move could not be made.* Redis"));
  click("cardC>step");
  EXPECT_EQ(text("cardC>last"), "SET lock C NX PX 250 → nil");
}

TEST_F(Window, AMissingServerIsAMessageWithAWayOn) {
  launch({"/no/such/redis-server"});
  EXPECT_THAT(banner(), HasSubstr("No redis-server at /no/such/redis-server"));
  clickEach({"retry", "toLive"});
  EXPECT_EQ(window->page(), ui::Page::live);
}

TEST_F(Window, AChallengeKeepsItsBudgetGivesHintsAndKnowsItsPar) {
  openLesson("challenge-mis-delete");
  EXPECT_EQ(text("aside"), "moves: 0 · par: 8 · stalls left: 1");
  clickEach({"cardA>step", "cardA>stall", "cardA>stall", "hint"});
  EXPECT_EQ(text("headline"), "No way is left from here.");
  EXPECT_FALSE(find("cardA>stall").isEnabled());
  EXPECT_FALSE(find("cardA>crash").isEnabled());
  click("impossible");
  EXPECT_EQ(text("headline"), "It can be done.");
  clickEach({"back", "back", "cardA>step", "advance", "cardA>step", "cardA>step", "hint"});
  EXPECT_EQ(text("headline"), "Hint: stall A.");
  expectEverythingFits();
  clickEach({"cardA>stall", "advance", "cardB>step", "cardA>stall", "cardA>step"});
  EXPECT_EQ(text("headline"), "Solved in 8 moves. Par is 8.");
}

TEST_F(Window, TheChallengeThatCannotBeWonIsWonBySayingSo) {
  openLesson("challenge-fence");
  click("impossible");
  EXPECT_EQ(text("headline"), "Right: it cannot be done.");
}

}  // namespace
}  // namespace locklab::test
