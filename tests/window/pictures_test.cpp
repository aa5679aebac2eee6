#include <QMenu>

#include "chart/timeline_view.hpp"
#include "support/drawings.hpp"
#include "window/window_fixture.hpp"

namespace locklab::test {

namespace {

class Pictures : public Window {
 protected:
  std::string described(const QString& path) {
    const QWidget& widget = find(path);
    return (widget.accessibleName() + widget.accessibleDescription()).toStdString();
  }

  void goToTheEnd() {
    press(Qt::Key_PageDown, {}, window->view().playhead()->length() - position());
  }

  QAction& faultOn(const QString& box, const QString& words) {
    clickOnly(box);
    for (QAction* action : find<QMenu>("faultMenu").actions()) {
      if (action->text() == words) return *action;
    }
    throw std::runtime_error("the menu does not offer " + words.toStdString());
  }

  void strike(const QString& box, const QString& words) {
    QAction& action = faultOn(box, words);
    ASSERT_TRUE(action.isEnabled()) << action.toolTip().toStdString();
    auto& menu = find<QMenu>("faultMenu");
    QTest::mouseClick(&menu, Qt::LeftButton, {}, menu.actionGeometry(&action).center());
  }
};

TEST_F(Pictures, ShowEachWorkloadsOwnDataAtTheCursor) {
  openLesson("users-no-lock");
  EXPECT_EQ(described("tiles"), "");
  goToTheEnd();
  EXPECT_EQ(described("tiles"), "user 1 [A] [B ✗]");
  openLesson("tickets-watched");
  goToTheEnd();
  EXPECT_EQ(described("tiles"), " [1] []");
  openLesson("bloom-filter");
  goToTheEnd();
  EXPECT_EQ(text("remark"), "False positives: 1 of 9, or 11.1%; the formula gives 10.9%.");
  openLesson("hot-key-expires");
  EXPECT_TRUE(find("gaugePlot").isVisible());
}

TEST_F(Pictures, NoLabelOfACrowdedTimelineTouchesAnotherOrIsCutOff) {
  for (const char* lesson : {"warm-up", "missing-ids-new"}) {
    openLesson(lesson);
    window->view().playhead()->moveTo(window->view().playhead()->length());
    settle();
    const drawing::Drawing shapes = find<ui::TimelineView>("timeline").shapes();
    EXPECT_GT(labelsOf(shapes).size(), 25U) << lesson;
    EXPECT_THAT(spoiltLabelsOf(shapes), testing::IsEmpty()) << lesson;
  }
}

TEST_F(Pictures, TheFormOffersOnlyWhatTheWorkloadHeeds) {
  click("livePage");
  pick("workload", "tickets-lua");
  EXPECT_THROW(find("lock"), std::runtime_error);
  type("stock", "1");
  click("start");
  EXPECT_THAT(banner(), HasSubstr("Sold: 1 of 1 ticket"));
  expectEverythingFits();
  pick("workload", "counter");
  click("start");
  EXPECT_THAT(banner(), HasSubstr("The counter is"));
}

TEST_F(Pictures, CompareAndCheckTakeAWorkloadsVersions) {
  openLesson("tickets-oversold");
  click("comparePage");
  EXPECT_THAT(banner(), HasSubstr("With tickets-watch, C has its EXEC aborted"));
  click("checkPage");
  click("start");
  EXPECT_EQ(text("headline"), "tickets-check can break.");
  click("no-overselling>open");
  goToTheEnd();
  EXPECT_THAT(text("headline"), testing::StartsWith("Oversold: "));
}

TEST_F(Pictures, AFaultOnAServerIsAMove) {
  press(Qt::Key_PageDown);
  click("showServers");
  EXPECT_THAT(described("box1"), HasSubstr("lock A · 250 ms"));
  QAction& snapshot = faultOn("box1", "Snapshot server 1");
  EXPECT_FALSE(snapshot.isEnabled());
  EXPECT_THAT(snapshot.toolTip().toStdString(), HasSubstr("persistence rdb"));
  find("faultMenu").close();
  strike("box1", "Restart server 1");
  settle();
  EXPECT_EQ(text("headline"), "Server 1 is killed and restarts: A's key is gone.");
  EXPECT_THAT(described("box1"), HasSubstr("no keys"));
  click("cardB>step");
  EXPECT_THAT(text("headline"), testing::StartsWith("Two inside"));
  expectEverythingFits();
}

TEST_F(Pictures, AFaultStrikesALiveRunAsItGoes) {
  click("livePage");
  click("showServers");
  type("rounds", "100000");
  type("work-ms", "2");
  clickOnly("start");
  await([&] { return text("counter") != "0"; });
  strike("box1", "Stop server 1");
  await([&] { return described("box1").find("down") != std::string::npos; });
  strike("box1", "Start server 1");
  await([&] { return described("box1").find("down") == std::string::npos; });
  const std::string before = text("counter");
  await([&] { return text("counter") != before; });
  click("stop");
  EXPECT_THAT(banner(), HasSubstr("it was stopped"));
}

TEST_F(Pictures, TheMatrixHasAHalfForTheServers) {
  click("matrixPage");
  click("serversFail");
  EXPECT_EQ(find<QPushButton>("wait-replica/failover").text(), "✗ leftover lock");
  click("lua-release/failover");
  goToTheEnd();
  EXPECT_THAT(described("box2"), HasSubstr("down"));
}

}  // namespace

}  // namespace locklab::test
