#include "base/language.hpp"

#include <gmock/gmock.h>

#include "base/errors.hpp"
#include "base/sentences.hpp"
#include "formats/course.hpp"
#include "story/wording.hpp"
#include "support/in_language.hpp"

namespace locklab::test {
namespace {

using testing::ElementsAre;

TEST(Languages, EnglishNeedsNoCatalogue) {
  EXPECT_EQ(currentLanguage(), "en");
  EXPECT_EQ(translated("{} arrives.", "A"), "A arrives.");
  EXPECT_EQ(translatedPlural("{} worker", "{} workers", 1), "1 worker");
  EXPECT_EQ(translatedPlural("{} worker", "{} workers", 12'345), "12,345 workers");
  EXPECT_EQ(joinedSentences({"One.", "", "Two."}), "One. Two.");
}

TEST(Languages, ChineseComesInEveryForm) {
  const InLanguage chinese("zh-CN");
  EXPECT_EQ(translated("{} arrives.", "A"), "A 到达。");
  EXPECT_EQ(translated("step {} of {}", 3, "ttl"), "ttl 的第 3 步");
  EXPECT_EQ(translatedPlural("{} worker", "{} workers", 1), "1 个线程");
  EXPECT_EQ(translatedPlural("{} worker", "{} workers", 12'345), "12,345 个线程");
  EXPECT_EQ(translatedIn("a mode", "step"), "单步");
  EXPECT_EQ(translatedIn("the heading of a column", "step"), "步");
  EXPECT_EQ(listed({"A", "B", "C"}), "A、B 和 C");
  EXPECT_EQ(joinedSentences({"一。", "二。"}), "一。二。");
  EXPECT_EQ(nodeText("of node 12"), "跟随节点 12");
  EXPECT_EQ(nodeText("{odd}: slot 7"), "{odd}: slot 7");
  EXPECT_EQ(languageName("zh-CN"), "简体中文");
  EXPECT_EQ(languageName("en"), "English");
}

TEST(Languages, TextOutsideTheCatalogueStaysAsItIs) {
  const InLanguage chinese("zh-CN");
  EXPECT_EQ(translation("my {own} words"), "my {own} words");
  EXPECT_EQ(translation(""), "");
  EXPECT_EQ(translated("{} arrives.", "{}"), "{} 到达。");
  EXPECT_EQ(translatedPlural("{} yak", "{} yaks", 2), "2 yaks");
}

TEST(Languages, ATagMayBeSpeltInManyWays) {
  for (const char* tag : {"zh-CN", "zh", "ZH_cn", " zh_CN.UTF-8", "zh-Hans", "zh_SG@pinyin"}) {
    const InLanguage chosen(tag);
    EXPECT_EQ(currentLanguage(), "zh-CN") << tag;
  }
  for (const char* tag : {"", "fr", "z", "../zh_CN"})
    EXPECT_THROW(setLanguage(tag), InputError) << tag;
  EXPECT_EQ(currentLanguage(), "en");
}

// po/update and the scenario reader must agree on a text, down to its spaces.
TEST(Languages, TheCatalogueHasEachLessonsTextAsItIsRead) {
  Names texts;
  for (const Chapter& chapter : course()) {
    for (const Scenario& lesson : chapter.lessons) {
      texts.insert(texts.end(), {lesson.question, lesson.conclusion});
      if (lesson.challenge) texts.push_back(lesson.challenge->goal);
      for (const Directive& line : lesson.schedule) texts.push_back(line.say);
    }
  }
  std::erase(texts, "");
  ASSERT_GT(texts.size(), 400U);
  const InLanguage chinese("zh-CN");
  for (const std::string& text : texts) EXPECT_NE(translation(text), text);
}

TEST(TextWidth, CountsColumns) {
  EXPECT_EQ(displayWidth("lock"), 4U);
  EXPECT_EQ(displayWidth("分布式锁。"), 10U);
  EXPECT_EQ(displayWidth("✓ e\u0301 →"), 5U);
  EXPECT_EQ(displayWidth(""), 0U);
}

TEST(TextWidth, EnglishWrapsAtSpacesOnly) {
  EXPECT_THAT(wrapped("use --wait-ms or a/b.toml", 10),
              ElementsAre("use", "--wait-ms", "or", "a/b.toml"));
  EXPECT_THAT(wrapped("ab cd mutual-exclusion e", 5),
              ElementsAre("ab cd", "mutual-exclusion", "e"));
  EXPECT_THAT(wrapped("a\n\nb", 5), ElementsAre("a", "", "b"));
  EXPECT_THAT(wrapped("", 5), ElementsAre());
}

TEST(TextWidth, ChineseWrapsBetweenCharactersButNotBeforePunctuation) {
  EXPECT_THAT(wrapped("分布式锁，临界区。", 8), ElementsAre("分布式", "锁，临界", "区。"));
  EXPECT_THAT(wrapped("锁（TTL）", 0), ElementsAre("锁", "（TTL）"));
}

}  // namespace
}  // namespace locklab::test
