#include "base/files.hpp"
#include "formats/course.hpp"
#include "support/browser.hpp"
#include "support/lab_helpers.hpp"

namespace locklab::test {
namespace {

using testing::AllOf;
using testing::IsEmpty;

/// Handouts that the command line wrote, as a student meets them in a real browser.
class InABrowser : public testing::Test {
 protected:
  void SetUp() override {
    const auto program = Browser::find();
    if (!program) GTEST_SKIP() << "there is no chromium on the PATH, and no LOCKLAB_TEST_BROWSER";
    browser = std::make_unique<Browser>(*program);
    browser->setScreen(1280, 720, false);
  }

  void TearDown() override {
    if (!browser) return;
    EXPECT_THAT(browser->errors, IsEmpty());
    EXPECT_THAT(browser->requests, testing::Each(testing::EndsWith("/handout.html")));
  }

  void openHandoutOf(Names arguments) {
    arguments.insert(arguments.end(), {"--html", page});
    const Finished finished = runCli(arguments);
    ASSERT_LE(finished.status, 1) << finished.err;
    browser->open(page);
  }

  std::string narration() { return browser->text(".narration"); }
  std::string timelineWords() { return browser->text(".growing text"); }
  bool fitsTheScreen(int width) {
    return browser->evaluate("document.documentElement.scrollWidth") <= width;
  }

  /// The labels of the visible timelines that touch or are cut off, in the browser's own fonts.
  Names spoiltLabels() {
    return browser->evaluate(R"([...document.querySelectorAll("svg")].flatMap((svg) => {
        const labels = [...svg.querySelectorAll("text")].filter((each) => each.getClientRects().length);
        const middle = (each) => each.y.baseVal[0].value;
        const touch = (one, other) => Math.abs(middle(one) - middle(other)) < 10 &&
            one.getBBox().x < other.getBBox().x + other.getBBox().width &&
            other.getBBox().x < one.getBBox().x + one.getBBox().width;
        return labels.filter((one) => one.getBBox().x < -1 ||
            one.getBBox().x + one.getBBox().width > svg.viewBox.baseVal.width + 1 ||
            labels.some((other) => other !== one && touch(one, other))).map((one) => one.textContent);
      }))");
  }

  ScratchFolder folder;
  std::string page = folder.file("handout.html");
  std::unique_ptr<Browser> browser;
};

TEST_F(InABrowser, ALessonAsksFirstAndThenStepsByButtonsAndKeys) {
  openHandoutOf({"run", "ttl-mis-delete"});
  EXPECT_THAT(narration(), HasSubstr("Can it still delete somebody else's?"));
  EXPECT_THAT(browser->text(), AllOf(HasSubstr("a recording of a real run"),
                                     Not(HasSubstr("not atomic")), Not(HasSubstr("Broken"))));
  EXPECT_THAT(timelineWords(), Not(HasSubstr("SET NX")));

  browser->click("#next");
  EXPECT_THAT(narration(), AllOf(HasSubstr("step 1 of"), HasSubstr("SET lock A NX PX 250 → OK")));
  EXPECT_THAT(browser->text(".redis"), HasSubstr("A wrote it · 250 ms left"));
  EXPECT_THAT(timelineWords(), AllOf(HasSubstr("SET NX"), Not(HasSubstr("stalled"))));

  for (int step = 1; step < 10; ++step) browser->press(step % 2 == 0 ? "ArrowRight" : "PageDown");
  EXPECT_THAT(narration(), HasSubstr("Mis-delete: A deleted B's lock."));
  EXPECT_EQ(browser->text(".line:has(.on > .broke) code"), R"(    redis("DEL", key);)");
  EXPECT_THAT(browser->text(".redis"), HasSubstr("A deleted it; it was B's"));
  EXPECT_THAT(timelineWords(), AllOf(HasSubstr("stalled"), HasSubstr("expired"), HasSubstr("DEL")));

  browser->click("#back");
  EXPECT_THAT(timelineWords(), Not(HasSubstr("DEL")));
  browser->press("End");
  EXPECT_THAT(narration(),
              AllOf(HasSubstr("GET and then DEL is not atomic"), HasSubstr("✗ no-mis")));
  browser->press("Home");
  EXPECT_THAT(browser->text(), Not(HasSubstr("not atomic")));
}

TEST_F(InABrowser, ALessonStepsByTapsOnAPhoneAndPrintsWhole) {
  browser->setScreen(360, 740, true);
  openHandoutOf({"run", "warm-up"});
  browser->tap("#next");
  browser->tap(".narration");
  EXPECT_THAT(narration(), HasSubstr("step 2 of"));
  browser->tap(".growing circle");
  EXPECT_THAT(narration(), HasSubstr("step 1 of"));
  EXPECT_TRUE(fitsTheScreen(360));
  browser->press("End");
  EXPECT_TRUE(fitsTheScreen(360));
  EXPECT_THAT(spoiltLabels(), IsEmpty());
  browser->press("Home");

  const Scenario lesson = findScenario("warm-up");
  const auto isWhole = AllOf(HasSubstr(lesson.question), HasSubstr("Step by step"),
                             HasSubstr("The code"), HasSubstr(lesson.conclusion.substr(0, 20)));
  browser->send("Emulation.setEmulatedMedia", {{"media", "print"}});
  EXPECT_THAT(browser->text(), AllOf(isWhole, Not(HasSubstr("Next"))));
  EXPECT_THAT(spoiltLabels(), IsEmpty());
  browser->send("Emulation.setEmulatedMedia", {{"media", "screen"}});
  browser->tap("#show-all");
  EXPECT_THAT(browser->text(), isWhole);
  EXPECT_TRUE(fitsTheScreen(360));
}

TEST_F(InABrowser, ATeachersCourseHasContentsAndGoesFromLessonToLesson) {
  folder.write("mine.toml", R"(title = "</script><b>锁 & co"
question = "Is <i>this</i> text?"
workers = 1)");
  openHandoutOf({"course", folder.write("course.toml", R"(title = "Week 1"
lessons = ["mine.toml", "challenge-mis-delete", "challenge-fence", "tickets-live-script"])")});
  EXPECT_THAT(browser->text(), AllOf(HasSubstr("Week 1"), Not(HasSubstr("Is <i>"))));
  EXPECT_THAT(browser->text("a"),
              testing::StartsWith("</script><b>锁 & co|Challenge: mis-delete|"));

  browser->click("#next-lesson");
  EXPECT_THAT(narration(), HasSubstr("Is <i>this</i> text?"));
  const auto answerOfNextLesson = [&] {
    browser->press("End");
    browser->press("ArrowRight");
    EXPECT_THAT(browser->text(), Not(HasSubstr("✓")));
    browser->press("End");
    return narration();
  };
  EXPECT_THAT(answerOfNextLesson(), AllOf(HasSubstr("It can be done."), HasSubstr("✗ no-mis")));
  EXPECT_THAT(answerOfNextLesson(), HasSubstr("It cannot be done."));
  EXPECT_THAT(answerOfNextLesson(), HasSubstr("✓ no-overselling"));
  EXPECT_THAT(spoiltLabels(), IsEmpty());

  browser->click("#to-contents");
  browser->click("a[href='#lesson-2']");
  EXPECT_TRUE(eventually([&] { return browser->text("h1") == "Challenge: mis-delete"; }));
  browser->send("Emulation.setEmulatedMedia", {{"media", "print"}});
  EXPECT_EQ(std::ranges::count(browser->text("h1"), '|'), 4);
}

TEST(CourseHandout, TheNinetyMinutesHaveEveryLessonInUnderFiveMegabytes) {
  const ScratchFolder folder;
  const Finished finished = runCli({"run", "90-minutes", "--html", folder.file("all.html")});
  ASSERT_EQ(finished.status, 0) << finished.err;
  const std::string html = readFile(folder.file("all.html"), 64 * mebibyte);
  EXPECT_LT(html.size(), 5'000'000U);
  const std::string last = std::to_string(findCourse("90-minutes").stops.size());
  EXPECT_THAT(html, AllOf(HasSubstr("href=\"#lesson-" + last), HasSubstr("id=\"lesson-" + last),
                          HasSubstr("When Redis fails")));
}

TEST(CourseHandout, ALessonThatCannotBePlayedIsNamedAndNothingIsWritten) {
  const ScratchFolder folder;
  const std::string lesson = folder.write("odd.toml", "[[schedule]]\ndo = 'resume A'");
  const Finished finished = runCli({"course", folder.path(), "--html", folder.file("c.html")});
  EXPECT_EQ(finished.status, 2);
  EXPECT_THAT(finished.err, HasSubstr("odd.toml cannot be played"));
  EXPECT_FALSE(std::filesystem::exists(folder.file("c.html")));
  EXPECT_THAT(runCli({"course", folder.path(), "--html", lesson}).err,
              HasSubstr("already reads or writes that file"));
  EXPECT_THAT(runCli({"run", "tour", "--workers", "2"}).err, HasSubstr("tour is a course"));
}

}  // namespace
}  // namespace locklab::test
