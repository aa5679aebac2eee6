#include <QMessageBox>
#include <QScrollBar>
#include <QSettings>

#include "common/syntax.hpp"
#include "window/window_fixture.hpp"

namespace locklab::test {
namespace {

class Teaching : public Window {
 protected:
  void TearDown() override { QSettings().clear(); }

  void chooseCourse(const QString& name) {
    trigger("welcome");
    awaitDialog<QDialog>();
    click(name);
    activate();
  }

  std::string openStop() {
    return window->page() == ui::Page::matrix ? "matrix" : window->workspace().scenario().name;
  }

  void goToTheEnd() { window->view().playhead()->moveTo(window->view().playhead()->length()); }
  std::string tone() { return find("headline").property("tone").toString().toStdString(); }
};

TEST(Courses, NameOnlyLessonsThatExistAndEachOnce) {
  for (const CoursePlan& plan : coursePlans()) {
    for (const std::string& stop : plan.stops) {
      EXPECT_EQ(std::ranges::count(plan.stops, stop), 1) << stop;
      if (stop == CoursePlan::matrixStop || stop == CoursePlan::serverMatrixStop) continue;
      EXPECT_EQ(findScenario(stop).name, stop);
    }
  }
}

TEST_F(Teaching, PageDownAloneFollowsACourseAndPageUpGoesBack) {
  chooseCourse("45-minutes");
  press(Qt::Key_F6);
  Names visited{openStop()};
  for (int presses = 0; presses < 1000 && visited.back() != "matrix"; ++presses) {
    press(Qt::Key_PageDown);
    expectEverythingFits();
    if (openStop() != visited.back()) visited.push_back(openStop());
  }
  EXPECT_EQ(visited, window->guide().plan()->stops);
  press(Qt::Key_PageUp);
  EXPECT_EQ(openStop(), "fencing-refuses");
  EXPECT_EQ(position(), window->view().playhead()->length());
  press(Qt::Key_PageDown, {}, 2);
  EXPECT_THAT(awaitDialog<QMessageBox>().text().toStdString(), HasSubstr("end of the course"));
}

TEST_F(Teaching, TheFirstLaunchOffersTheCoursesAndLaterOnesResume) {
  QSettings().clear();
  window->resume();
  awaitDialog<QDialog>();
  click("tour");
  trigger("lessonAfter");
  trigger("lessonAfter");
  window = std::make_unique<ui::MainWindow>(serverUnderTest());
  window->resume();
  EXPECT_EQ(QApplication::activeModalWidget(), nullptr);
  EXPECT_EQ(openStop(), "lua-release-stall");
  EXPECT_EQ(window->guide().stopAt(1), "matrix");
}

TEST_F(Teaching, TheFutureAndTheTitleAreHiddenUntilRevealed) {
  const auto& timeline = find<ui::TimelineView>("timeline");
  const auto misDeletes = [&] {
    return timeline.shownData()->flags.at(indexOf(InvariantId::noMisDelete)).size();
  };
  const auto showsTitle = [&] {
    const QString shown = window->windowTitle() + ui::qt(banner()) +
                          find<QListWidget>("lessons").currentItem()->text();
    return shown.contains(ui::qt(window->workspace().scenario().title));
  };
  EXPECT_EQ(misDeletes(), 0U);
  EXPECT_FALSE(showsTitle());
  click("reveal");
  EXPECT_EQ(misDeletes(), 1U);
  EXPECT_TRUE(showsTitle());
  clickEach({"reveal", "nextViolation"});
  EXPECT_EQ(misDeletes(), 1U);
  click("back");
  EXPECT_EQ(misDeletes(), 0U);
  goToTheEnd();
  EXPECT_TRUE(showsTitle());
}

TEST_F(Teaching, TheCodeStartsAtItsTopAndSwitchesToCpp) {
  press(Qt::Key_F8);
  click("cpp");
  EXPECT_EQ(find<ui::CodeView>("cardA>code").markedText(), "co_await redis(\"DEL\", key);");
  openLesson("lua-release-stall");
  EXPECT_EQ(find<ui::CodeView>("cardA>code").verticalScrollBar()->value(), 0);
}

TEST_F(Teaching, ThePresenterHasOneCodePaneWithAMarkerForEachWorker) {
  press(Qt::Key_F6);
  press(Qt::Key_F8);
  Names marked;
  for (const ui::CodeView::Line& line : find<ui::CodeView>("sharedCode").lines()) {
    for (const WorkerId worker : line.workers)
      marked.push_back(nameOf(worker) + " " + line.text.trimmed().toStdString());
  }
  EXPECT_EQ(marked, (Names{"B n = db(\"GET\", \"counter\");", "A redis(\"DEL\", key);"}));
  EXPECT_TRUE(window->sidebar().isHidden());
}

TEST_F(Teaching, NoScalePushesTheTimelineOffTheScreen) {
  press(Qt::Key_Plus, Qt::ControlModifier, 8);
  for (const char* lesson : {"ttl-mis-delete", "redlock-stall", "hot-key-expires"}) {
    window->openLesson(lesson);
    settle();
    expectEverythingFits();
    goToTheEnd();
    settle();
    expectEverythingFits();
  }
}

TEST_F(Teaching, TheSearchFindsNamesTitlesAndTerms) {
  const auto found = [&](const QString& words) {
    type("search", words);
    const auto& list = find<QListWidget>("lessons");
    Names names;
    for (int row = 0; row < list.count(); ++row) {
      const QString name = list.item(row)->data(Qt::UserRole).toString();
      if (!list.isRowHidden(row) && !name.isEmpty()) names.push_back(name.toStdString());
    }
    return names;
  };
  EXPECT_EQ(found("redlock-two-down"), Names{"redlock-two-down"});
  EXPECT_THAT(found("Cache AVALANCHE"), testing::Contains("keys-expire-together"));
  EXPECT_EQ(found("no such words anywhere zzz"), Names{});
  type("search", "");
  window->openLesson("redlock-stall");
  const auto& list = find<QListWidget>("lessons");
  EXPECT_TRUE(list.viewport()->rect().contains(list.visualItemRect(list.currentItem()).center()));
}

TEST_F(Teaching, ALiveLessonShowsFewSettingsAndEndsOnItsPeak) {
  openLesson("hot-key-live");
  EXPECT_TRUE(find("ttl-ms").isVisible());
  EXPECT_THROW(find("stall-rate"), std::runtime_error);
  click("start");
  EXPECT_GT(std::stoi(text("counter")), 10);
  click("allSettings");
  EXPECT_TRUE(find("stall-rate").isVisible());
}

TEST_F(Teaching, ACureThatWorksIsNotRedAndItsFencesAreOnTheTimeline) {
  openLesson("stale-write");
  goToTheEnd();
  EXPECT_EQ(tone(), "bad");
  openLesson("fencing-refuses");
  goToTheEnd();
  EXPECT_EQ(tone(), "");
  EXPECT_EQ(text("headline"), "In this run, no-lost-update held; mutual-exclusion did not.");
  std::vector<std::int64_t> fences;
  for (const auto& span : find<ui::TimelineView>("timeline").shownData()->owners.at(0))
    fences.push_back(span.fence);
  EXPECT_EQ(fences, (std::vector<std::int64_t>{1, 2, 3}));
}

TEST_F(Teaching, TheMatrixOpensOnTheVersionsWithWhatEachGains) {
  click("matrixPage");
  EXPECT_THAT(text("ttl/gains"),
              testing::AllOf(HasSubstr("Cures: stuck lock (one crash)"), HasSubstr("Adds: ")));
  EXPECT_THAT(text("fencing/gains"), HasSubstr("Cures: lost update"));
  EXPECT_THROW(find("redlock/calm"), std::runtime_error);
}

TEST(CodeRows, BreakAfterACommaAndNeverOverflow) {
  const QString line = R"(  return redis("SET", key, token, "NX", "PX", ttl) == "OK";)";
  EXPECT_EQ(ui::rowStarts(line, 80), std::vector{0});
  EXPECT_EQ(ui::rowStarts(line, 36), (std::vector{0, 34}));
  EXPECT_EQ(ui::rowStarts("分布式锁的临界区", 10), (std::vector{0, 5}));
  EXPECT_EQ(ui::rowStarts("先加分布锁，再读", 10), (std::vector{0, 4, 7}));
  EXPECT_EQ(ui::rowStarts(QString(25, 'x'), 10), (std::vector{0, 10, 17, 24}));
}

}  // namespace
}  // namespace locklab::test
