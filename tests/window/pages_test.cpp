#include <csignal>
#include "window/window_fixture.hpp"

namespace locklab::test {
namespace {

class LivePage : public Window {
 protected:
  void startEndlessRun() {
    click("livePage");
    type("workers", "8");
    type("rounds", "100000");
    type("work-ms", "2");
    clickOnly("start");
    await([&] { return text("headline") == "Running…" && text("counter") != "0"; });
  }
};

TEST_F(LivePage, AClickerRunsTheTenThreadLessonsToTheirTotals) {
  openLesson("ten-threads-give-up");
  press(Qt::Key_PageDown);
  EXPECT_EQ(text("counter"), "1,000");
  EXPECT_EQ(std::ranges::count(columnOf("workerTotals", 2), "1"), 9);
  expectEverythingFits();
  press(Qt::Key_PageDown, {}, 2);
  EXPECT_EQ(text("counter"), "10,000");
  EXPECT_EQ(text("headline"), "Every invariant held in this run.");
  openLesson("thousand-requests");
  click("start");
  EXPECT_EQ(text("counter"), "1,000");
}

TEST_F(LivePage, ClickingAViolationShowsTheCommandsAroundIt) {
  openLesson("live-races");
  click("start");
  expectEverythingFits();
  const Names violations = columnOf("violations", 0);
  const auto misDelete = std::ranges::find_if(
      violations, [](const auto& each) { return each.ends_with("mis-delete"); });
  ASSERT_NE(misDelete, violations.end());
  clickIndex(find<QTableView>("violations"), static_cast<int>(misDelete - violations.begin()));
  EXPECT_THAT(text("headline"), testing::StartsWith("Mis-delete: "));
  EXPECT_EQ(columnOf("log", 2).at(find<QTableView>("log").currentIndex().row()), "✗ DEL lock → 1");
}

TEST_F(LivePage, StopEndsARunWithNoVerdict) {
  startEndlessRun();
  click("stop");
  EXPECT_THAT(banner(), HasSubstr("it was stopped"));
  EXPECT_EQ(text("no-stuck-lock"), "?");
  EXPECT_TRUE(find("start").isEnabled());
}

TEST_F(LivePage, AServerKilledUnderItIsAMessageAndItCanStartAgain) {
  startEndlessRun();
  kill(awaitBusyServers(getpid(), 12).at(0), SIGKILL);
  settle();
  EXPECT_THAT(banner(), HasSubstr("lost the connection to Redis"));
  type("rounds", "1");
  click("retry");
  EXPECT_THAT(banner(), Not(HasSubstr("Cut short")));
}

TEST_F(LivePage, ClosingMidRunLeavesNoServer) {
  startEndlessRun();
  EXPECT_TRUE(window->close());
  window.reset();
  EXPECT_THAT(childrenOf(getpid()), testing::IsEmpty());
}

TEST_F(LivePage, RunsOnAServerUrlAndNeverShowsItsPassword) {
  const Server server(serverUnderTest(), nullptr);
  click("livePage");
  type("url", ui::qt("redis://:sesame@" + server.adminEndpoint().address()));
  click("start");
  EXPECT_THAT(banner(),
              testing::AllOf(HasSubstr("refused the user or password"), Not(HasSubstr("sesame"))));
  type("url", ui::qt("redis://:" + server.adminEndpoint().password + "@" +
                     server.adminEndpoint().address()));
  type("workers", "1");
  click("start");
  EXPECT_EQ(text("counter"), "1");
}

TEST_F(Window, CompareMarksWhereTheLocksPartAndHowTheirCodeDiffers) {
  click("comparePage");
  EXPECT_EQ(banner(),
            "They first differ at step 10. With ttl, A deletes B's lock. With lua-release, A's "
            "script returns 0: it deletes nothing.");
  EXPECT_THAT(find<ui::CodeView>("code").markedText().toStdString(),
              testing::AllOf(HasSubstr("−     redis(\"DEL\", key);"), HasSubstr("\"EVAL\""),
                             Not(HasSubstr("\"NX\""))));
  EXPECT_EQ(columnOf("totals", 1).at(0), "GET, DEL");
  EXPECT_EQ(columnOf("totals", 1).at(1) + ", " + columnOf("totals", 2).at(1), "2 / 3, 3 / 3");
  press(Qt::Key_PageUp);
  EXPECT_EQ(text("account"), "A resumes.");
  expectEverythingFits();

  clickEach({"addLock", "addLock", "addLock"});
  EXPECT_FALSE(find("addLock").isEnabled());
  EXPECT_EQ(window->view().timelines().size(), 5U);
  expectEverythingFits();
  clickEach({"compareLive", "start"});
  EXPECT_THAT(columnOf("totals", 0), testing::IsSupersetOf({"writes a second", "longest wait"}));
}

TEST_F(Window, CheckOpensACounterexampleInStepAndKeepsItsFindings) {
  clickEach({"checkPage", "start"});
  EXPECT_EQ(text("headline"), "ttl can break.");
  EXPECT_THAT(text("no-stuck-lock>finding"),
              testing::ContainsRegex("Holds in all .* states within the bounds above"));
  EXPECT_THAT(text("body"), HasSubstr("3 workers"));
  expectEverythingFits();
  clickEach({"no-mis-delete>open", "nextViolation"});
  EXPECT_EQ(text("headline"), "Mis-delete: A deleted B's lock.");
  clickEach({"checkPage", "no-lost-update>open"});
  EXPECT_THAT(text("headline"), HasSubstr("no-lost-update"));
}

TEST_F(Window, ACancelledCheckIsInconclusive) {
  click("checkPage");
  pick("lock", "redlock");
  type("workers", "14");
  clickOnly("start");
  await([&] { return text("body").ends_with("states so far."); });
  click("stop");
  EXPECT_THAT(text("no-stuck-lock>finding"), testing::StartsWith("Unknown"));
  EXPECT_THAT(text("body"), HasSubstr("cancelled"));
}

TEST_F(Window, ABrokenCellOfTheMatrixOpensItsCounterexample) {
  click("matrixPage");
  EXPECT_EQ(find<QPushButton>("ttl/crash").text(), "✓ holds");
  expectEverythingFits();
  clickEach({"blocking/crash", "nextViolation"});
  EXPECT_EQ(text("headline"), "Stuck: A's lock stays for ever.");
}

TEST_F(Window, TheEditorsLockIsNeverPassedUnrunNorRunInAnOlderText) {
  openLesson("tickets-one-script");
  click("editorPage");
  press(Qt::Key_Return, Qt::ControlModifier);
  EXPECT_THAT(text("body"), HasSubstr("tickets-lua takes no lock"));

  pick("workload", "counter");
  press(Qt::Key_Return, Qt::ControlModifier);
  auto& editor = find<QPlainTextEdit>("lockText");
  const auto chosen = [&] { return window->workspace().scenario().settings.lock; };
  editor.appendPlainText("[[release]]\nsend = 'PING'");
  EXPECT_EQ(chosen()->fileText, editor.toPlainText().toStdString());
  editor.appendPlainText("[[release");
  EXPECT_EQ(chosen()->name, "my-lock (older text)");
  editor.document()->setModified(false);
}

TEST_F(Window, TheEditorMarksErrorsChecksOnAKeyAndItsLockWorksEverywhere) {
  click("editorPage");
  press(Qt::Key_Return, Qt::ControlModifier);
  EXPECT_THAT(text("no-mis-delete>finding"), testing::StartsWith("Holds"));
  expectEverythingFits();
  auto& editor = find<QPlainTextEdit>("lockText");
  const auto retype = [&](const QString& from, const QString& to) {
    editor.moveCursor(QTextCursor::Start);
    ASSERT_TRUE(editor.find(from));
    QTest::keyClicks(&editor, to);
  };
  retype("{token} NX", "{tokn} NX");
  await([&] { return text("lockStatus").starts_with("✗ Line 8: unknown placeholder 'tokn'"); });
  EXPECT_EQ(editor.extraSelections().at(0).cursor.blockNumber(), 7);
  retype("{tokn} NX", "{token} NX XX");
  press(Qt::Key_Return, Qt::ControlModifier);
  EXPECT_THAT(text("lockStatus"), HasSubstr("Line 8: the command is malformed (ERR syntax error)"));
  retype("NX XX", "NX");
  retype("== ARGV[1]", "~= nil");
  press(Qt::Key_Return, Qt::ControlModifier);
  clickEach({"no-mis-delete>open", "nextViolation", "nextViolation"});
  EXPECT_THAT(find<ui::CodeView>("cardA>code").markedText().toStdString(), HasSubstr("script"));
  click("comparePage");
  EXPECT_THAT(text("body"), HasSubstr("With my-lock, A deletes B's lock."));
  click("matrixPage");
  EXPECT_THAT(find<QPushButton>("my-lock/slow").text().toStdString(), HasSubstr("mis-delete"));

  EXPECT_FALSE(window->close());
  answerDialog(QDialogButtonBox::Discard);
  EXPECT_FALSE(window->isVisible());
}

}  // namespace
}  // namespace locklab::test
