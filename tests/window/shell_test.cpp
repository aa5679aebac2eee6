#include <QCheckBox>
#include <QMessageBox>
#include <QSvgRenderer>
#include "timeline/folding.hpp"
#include "window/window_fixture.hpp"

namespace locklab::test {
namespace {

TEST_F(Window, WhatWasSteppedByHandIsSavedAsALessonAndOpensAgain) {
  const ScratchFolder folder;
  clickEach({"cardC>step", "cardC>crash"});
  press(Qt::Key_S, Qt::ControlModifier);
  awaitDialog<QDialog>();
  type("review0", "<b>Who & why?</b>");
  find<QCheckBox>("stillTrue0").setChecked(true);
  answerDialog(QDialogButtonBox::Ok);
  answerFileDialog(folder.file("mine"));
  openLesson("no-lock");

  auto* recent = window->findChild<QMenu*>("recent");
  emit recent->aboutToShow();
  ASSERT_EQ(recent->actions().at(0)->text().toStdString(), folder.file("mine.toml"));
  recent->actions().at(0)->trigger();
  settle();
  EXPECT_EQ(text("headline"), "<b>Who & why?</b>");
  EXPECT_EQ(find<QLabel>("headline").textFormat(), Qt::PlainText);
  press(Qt::Key_PageDown, {}, 2);
  EXPECT_EQ(text("headline"), "C crashes.");
}

TEST_F(Window, TracesOfBothModesAreSavedAndOpened) {
  const ScratchFolder folder;
  trigger("saveTrace");
  answerFileDialog(folder.file("step.json"));
  openLesson("ten-threads-give-up");
  click("start");
  trigger("saveTrace");
  answerFileDialog(folder.file("live.json"));

  press(Qt::Key_O, Qt::ControlModifier);
  answerFileDialog(folder.file("step.json"));
  press(Qt::Key_F8);
  EXPECT_EQ(text("headline"), "Mis-delete: A deleted B's lock.");
  press(Qt::Key_O, Qt::ControlModifier);
  answerFileDialog(folder.file("live.json"));
  EXPECT_EQ(window->page(), ui::Page::live);
  EXPECT_EQ(text("counter"), "1,000");
}

TEST_F(Window, ABadFileIsAMessageAndNothingIsLost) {
  const ScratchFolder folder;
  click("cardC>step");
  press(Qt::Key_O, Qt::ControlModifier);
  window->files().open(ui::qt(folder.write("bad.toml", "\nworkrs = 2")));
  EXPECT_THAT(awaitDialog<QMessageBox>().text().toStdString(),
              HasSubstr("bad.toml:2: unknown key 'workrs'"));
  EXPECT_EQ(text("cardC>state"), "in the critical section");
}

TEST_F(Window, TheTimelineExportsAsSvgAndPng) {
  const ScratchFolder folder;
  trigger("exportSvg");
  answerFileDialog(folder.file("t.svg"));
  trigger("exportPng");
  answerFileDialog(folder.file("t.png"));
  const QSvgRenderer svg(ui::qt(folder.file("t.svg")));
  EXPECT_EQ(QImage(ui::qt(folder.file("t.png"))).size(), svg.viewBox().size() * 2);
  EXPECT_THAT(readFile(folder.file("t.svg"), mebibyte),
              testing::AllOf(HasSubstr(">stalled<"), HasSubstr(">DEL<")));
}

TEST_F(Window, ExportsARunAComparisonAndTheMatrix) {
  const ScratchFolder folder;
  const auto exported = [&](const char* action, const std::string& name) {
    trigger(action);
    answerFileDialog(folder.file(name));
    return readFile(folder.file(name), 16 * mebibyte);
  };
  runCli({"run", "ttl-mis-delete", "--html", folder.file("cli.html"), "--mermaid",
          folder.file("cli.mmd"), "--csv", folder.file("cli.csv")});
  EXPECT_EQ(exported("exportHandout", "run.html"), readFile(folder.file("cli.html"), mebibyte));
  EXPECT_EQ(exported("exportMermaid", "run.mmd"), readFile(folder.file("cli.mmd"), mebibyte));
  EXPECT_EQ(exported("exportCsv", "run.csv"), readFile(folder.file("cli.csv"), mebibyte));
  click("comparePage");
  EXPECT_THAT(exported("exportHandout", "two.html"),
              HasSubstr("ttl and lua-release, side by side"));
  click("matrixPage");
  EXPECT_THAT(exported("exportHandout", "all.html"), HasSubstr("What breaks each lock"));
}

TEST_F(Window, ExportsTheOpenCourse) {
  const ScratchFolder folder;
  folder.write("course.toml", R"(version = 1
title = "Two lessons"
lessons = ["no-lock", "ttl-mis-delete"])");
  window->openCourse(findCourse(folder.file("course.toml")));
  settle();
  trigger("exportCourse");
  answerFileDialog(folder.file("window.html"));
  EXPECT_THAT(awaitDialog<QMessageBox>().text().toStdString(), HasSubstr("The course is saved"));
  runCli({"course", folder.file("course.toml"), "--html", folder.file("cli.html")});
  EXPECT_EQ(readFile(folder.file("window.html"), mebibyte),
            readFile(folder.file("cli.html"), mebibyte));
}

TEST_F(Window, OpeningAndStoppingLeavesNoThreadDescriptorOrProcessBehind) {
  const auto cycle = [&] {
    for (const char* lesson : {"restart-with-aof", "failover-loses-lock", "ten-threads-wait"})
      openLesson(lesson);
    clickOnly("start");
    window->view().stop();
    settle();
    openLesson("no-lock");
  };
  cycle();
  const Footprint first = footprint();
  for (int turn = 0; turn < 5; ++turn) cycle();
  await([&] {
    return footprint().threads <= first.threads && footprint().descriptors <= first.descriptors;
  });
  EXPECT_EQ(footprint().processes, first.processes);
}

TEST_F(Window, KeysScaleEverythingAndSwitchTheTheme) {
  const auto sizes = [&] {
    return std::array{find("next").height(), find("headline").fontMetrics().height(),
                      find("cardA>step").height(), find("redis").width()};
  };
  const auto usual = sizes();
  press(Qt::Key_Plus, Qt::ControlModifier, 3);
  for (std::size_t index = 0; index < usual.size(); ++index)
    EXPECT_GT(sizes().at(index), usual.at(index) * 1.15);
  EXPECT_EQ(window->size(), QSize(1280, 720));
  EXPECT_TRUE(window->sidebar().isHidden());
  press(Qt::Key_Minus, Qt::ControlModifier, 3);
  EXPECT_FALSE(window->sidebar().isHidden());
  EXPECT_EQ(sizes(), usual);
  press(Qt::Key_D, Qt::ControlModifier);
  EXPECT_LT(find("timeline").grab().toImage().pixelColor(1, 1).lightness(), 64);
  press(Qt::Key_F11);
  EXPECT_TRUE(window->isFullScreen());
}

TEST_F(Window, TabReachesEveryButtonOfThePage) {
  press(Qt::Key_PageDown);
  std::set<const QWidget*> reached;
  for (int presses = 0; presses < 80; ++presses) {
    press(Qt::Key_Tab);
    reached.insert(window->focusWidget());
  }
  for (const char* name : {"next", "back", "edit", "cardA>stall", "cardC>step", "timeline",
                           "scrubber", "showLog", "lessons"}) {
    EXPECT_TRUE(reached.contains(&find(name))) << name;
  }
}

TEST(Screenshot, RendersTheRealWindowOrSaysWhyNot) {
  const ScratchFolder folder;
  const auto shoot = [&](const char* lesson, const char* step) {
    return Program("locklab", {lesson, "--screenshot", folder.file("s.png"), "--at", step, "--size",
                               "1280x720"})
        .finish();
  };
  ASSERT_EQ(shoot("ttl-mis-delete", "9").status, 0);
  const QImage before(ui::qt(folder.file("s.png")));
  ASSERT_EQ(shoot("ttl-mis-delete", "10").status, 0);
  EXPECT_EQ(before.size(), QSize(1280, 720));
  EXPECT_NE(before, QImage(ui::qt(folder.file("s.png"))));
  EXPECT_THAT(shoot("ttl-mis-delete", "21").err, HasSubstr("--at must be a step from 0 to 20"));
  EXPECT_EQ(shoot("no-such-lesson", "1").status, 2);
}

TEST(Viewport, ZoomKeepsItsAnchorAndStaysInBounds) {
  Viewport view{0, 100, 50, 1000};
  view.zoom(4, 20, 1);
  EXPECT_DOUBLE_EQ(view.pixelOf(20), 250);
  EXPECT_DOUBLE_EQ(view.span(), 25);
  EXPECT_DOUBLE_EQ(view.positionAt(250), 20);
  view.pan(90);
  view.keepWithin(0, 100);
  EXPECT_DOUBLE_EQ(view.first, 75);
}

TEST(Folding, CostsByThePixelAndLosesNothing) {
  std::vector<TimelineData::Flag> flags;
  flags.reserve(100'000);
  for (int index = 0; index < 100'000; ++index)
    flags.push_back({index < 99'999 ? index * 0.005 : 900});
  std::vector<std::size_t> crowds;
  forEachCrowd(flags, {0, 1000, 0, 1000}, [&](auto crowd) { crowds.push_back(crowd.size()); });
  EXPECT_EQ(crowds, (std::vector<std::size_t>{99'999, 1}));
}

}  // namespace
}  // namespace locklab::test
