#include "code/workload.hpp"
#include "formats/course.hpp"
#include "step/player.hpp"
#include "story/listing.hpp"
#include "support/lab_helpers.hpp"

namespace locklab::test {
namespace {

std::string cardText(const Settings& settings, WorkerId worker = workerAt(0)) {
  std::string text;
  const Listing listing = Listing::ofWorker(settings, worker, Language::java);
  for (const Listing::Line& line : listing.lines()) text += line.text + "\n";
  return text;
}

std::string cardOfLesson(const char* name) {
  return cardText(findScenario(name).settings);
}

TEST(Cards, ReadAsJava) {
  EXPECT_EQ(cardText(scenarioFromText("lock = 'identity'").settings), R"(if (acquire()) {
  try {
    n = db("GET", "counter");
    sleep(workTime);
    db("SET", "counter", n + 1);
  } finally {
    release();
  }
}
boolean acquire() {
  return redis("SETNX", key, token) == 1;
}
void release() {
  if (redis("GET", key) == token)
    redis("DEL", key);
}
)");
}

TEST(Cards, ShowTheCauseAndTheCure) {
  EXPECT_THAT(cardOfLesson("error-no-finally"), Not(HasSubstr("finally")));
  EXPECT_THAT(cardOfLesson("error-with-finally"), HasSubstr("  } finally {\n    release();"));
  EXPECT_THAT(cardOfLesson("setnx-wrong-release"),
              testing::StartsWith("try {\n  if (acquire()) {"));
  EXPECT_THAT(cardOfLesson("fencing-refuses"),
              testing::AllOf(HasSubstr("db.write(fence, n + 1)"), HasSubstr("-- db.write")));
  EXPECT_THAT(cardOfLesson("job-key-for-period"), Not(HasSubstr("  release();")));
}

void expectCommandsOnJavaCards(Lab& lab, const Settings& settings) {
  SCOPED_TRACE(codeNameOf(settings));
  std::map<WorkerId, Listing> listings;
  for (const WorkerId worker : firstWorkers(settings.workers)) {
    listings.emplace(worker, Listing::ofWorker(settings, worker, Language::java));
    EXPECT_THAT(
        cardText(settings, worker),
        Not(testing::ContainsRegex(
            "co_|Task<|override|::|Reply|Millis|auto |note[A-Z(]|keepOnly|[ (]me\\.|locked")));
  }
  for (const Event& event : playScenario(lab, {.settings = settings}).events) {
    if (!event.isAction()) continue;
    const Listing& listing = listings.at(event.worker);
    const Listing::Range range = listing.statementAt(event.site);
    ASSERT_GT(range.end, 0) << event.site.file << ":" << event.site.line;
    const std::string& line = listing.lines().at(range.first).text;
    const bool namesVerb =
        line.find("redis(\"") != std::string::npos || line.find("db(\"") != std::string::npos;
    if (namesVerb) {
      EXPECT_THAT(line, HasSubstr('"' + std::string(event.exchange()->command.verb()) + '"'));
    }
  }
}

TEST(Cards, HaveEveryCommandOfEveryLockAndWorkloadAndNoCpp) {
  Lab lab(serverUnderTest());
  for (const LockKindPtr& lock : builtInLocks())
    expectCommandsOnJavaCards(lab, scenarioFromText("lock = '" + lock->name + "'").settings);
  for (const auto& workload : builtInWorkloads()) {
    expectCommandsOnJavaCards(
        lab, scenarioFromText("rounds = 3\nworkload = '" + workload->name() + "'").settings);
  }
}

}  // namespace
}  // namespace locklab::test
