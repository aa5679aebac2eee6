#include "base/files.hpp"
#include "formats/course.hpp"
#include "formats/lock_file.hpp"
#include "formats/phrases.hpp"
#include "formats/replay.hpp"
#include "formats/scenario_file.hpp"
#include "support/lab_helpers.hpp"
#include "support/processes.hpp"

namespace locklab::test {
namespace {

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

std::string savedFile(const std::string& name) {
  return readFile(LOCKLAB_SOURCE_DIR "/tests/saved/" + name, mebibyte);
}

TEST(ScenarioFile, EachMistakeGetsItsLineAndCause) {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"\nworkrs = 3", "test.toml:2: unknown key 'workrs'; did you mean 'workers'?"},
      {"lease_ms = 3", "test.toml:1: unknown key 'lease_ms'; did you mean 'lease-ms'?"},
      {"lock = 'lua-relase'",
       "test.toml:1: unknown lock 'lua-relase'; did you mean 'lua-release'?"},
      {"workers = 501", "test.toml:1: workers must be a whole number from 1 to 500, not 501"},
      {"retry-ms = 0", "test.toml:1: retry-ms must be a whole number from 1 to 86,400,000, not 0"},
      {"stall-rate = nan", "test.toml:1: stall-rate must be a number from 0 to 100, not nan"},
      {"workers = '3'", "test.toml:1: workers must be a whole number, without quotes"},
      {"lease-ms = 1.000",
       "test.toml:1: lease-ms must be a whole number, without quotes or a decimal point"},
      {"rounds = 1000\nincrements = 1000",
       "test.toml:2: workers × rounds × increments is 3,000,000"},
      {"version = 2\nnews = 1", "test.toml:1: the file has format version 2"},
      {"title = 'cut of", "test.toml:1: Error while parsing"},
      {"# only this", "test.toml:1: the file has nothing in it"},
      {"schedule = [\n'stepp A']", "test.toml:2: unknown move 'stepp'; did you mean 'step'?"},
      {"schedule = ['step D']", "test.toml:1: \"step D\" names D, but the scenario has 3 workers"},
      {"schedule = ['run A until']", "expected a point, such as 'its write', at the end"},
      {"schedule = ['step A twice']", "expected nothing more where 'twice' stands"},
      {"[schedule]\ndo = 'step A'", "test.toml:1: write [[schedule]], with double brackets"},
      {"[[schedule]]\ndo = 'step A'\nworkers = 2",
       "test.toml:3: unknown key 'workers'; choose from do or say (settings go above"},
      {"faults = ['stall A before its DEL']",
       "expected a length, such as 'for 300 ms', where 'before' stands"},
      {"faults = ['crash D after its read']", "names D, but the run has 3 workers"},
      {"[expect]\nviolated = ['mutual']",
       "test.toml:2: unknown invariant 'mutual'; did you mean 'mutual-exclusion'?"},
      {"[[acquire]]\nsend = 'PING'", "this is a lock file, not a scenario"},
      {"a" + std::string(30'000, 'a') + " = 1",
       "test.toml:1: the line is longer than 20,000 bytes"},
  };
  for (const auto& mistake : mistakes) {
    EXPECT_THAT(messageOf([&] { scenarioFromText(mistake.first); }), HasSubstr(mistake.second));
  }
}

TEST(ScenarioFile, AsPeopleSaveItEqualsAClean) {
  const std::string clean =
      "title = '锁 lock'\nlock = 'ttl'\nunlock = 'always'\nquestion = '''\none\ntwo'''\n"
      "schedule = ['stall A for 300 ms']\n";
  const std::string typed =
      "\xEF\xBB\xBF" +
      replaced(replaced(replaced(clean, "\n", " \r\n"), "'ttl'", "' TTL '"), "always", "Always");
  EXPECT_EQ(scenarioText(scenarioFromText(typed)), scenarioText(scenarioFromText(clean)));
  EXPECT_EQ(scenarioFromText(typed).title, "锁 lock");
  for (const char* phrase : {"  STALL a  for 2000ms", "Stall A\tfor 2 s"}) {
    EXPECT_EQ(parseDirective(phrase).move, (Move{MoveKind::stall, workerAt(0), Millis{2000}}));
  }
}

TEST(ScenarioFile, SavingLosesNothing) {
  const Scenario saved = scenarioFromText(scenarioText(scenarioFromText(R"(
question = "It's \"odd\"\\?"
stalls = 3
seed = 9
crash-rate = 0.001
faults = ["crash A after its read"]
schedule = [{do = "run B to its end", say = "锁"}]
challenge = {goal = "Jam it", break = "no-stuck-lock"}
expect = {violated = ["no-mis-delete"], gave-up = 2})")));
  EXPECT_EQ(saved.question, R"(It's "odd"\?)");
  EXPECT_EQ(saved.budget.stalls, 3);
  EXPECT_EQ(saved.seed, 9U);
  EXPECT_EQ(saved.settings.crashRate, 0.001);
  EXPECT_EQ(saved.settings.faults.at(0).text + saved.schedule.at(0).say,
            "crash A after its read锁");
  EXPECT_EQ(saved.challenge.value_or(Challenge{}).target, InvariantId::noStuckLock);
  const Expectation expected = saved.expectation.value_or(Expectation{});
  EXPECT_EQ(namesOf(expected.violated), Names{"no-mis-delete"});
  EXPECT_EQ(expected.totals.at("gave-up"), 2);
}

TEST(ScenarioFile, TextCannotSteerATerminal) {
  EXPECT_EQ(scenarioFromText(R"(title = "a\u001B[2Jb\u009B")").title, R"(a\x1b[2Jb\xc2\x9b)");
}

TEST(ScenarioFile, FindsItsLockFileBesideItAndSavesItWithin) {
  const ScratchFolder folder;
  folder.write("mine.toml", exampleLock("hash-owner")->fileText);
  const Scenario scenario = findScenario(folder.write("lesson.toml", "lock = 'mine.toml'"));
  EXPECT_EQ(scenarioFromText(scenarioText(scenario)).settings.lock->fileText,
            exampleLock("hash-owner")->fileText);
}

TEST(LockFile, EachMistakeGetsItsLineAndCause) {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"name = 'x'", "mine.toml:1: a lock needs an [[acquire]] step"},
      {"[[aquire]]\nsend = 'PING'", "mine.toml:1: unknown key 'aquire'; did you mean 'acquire'?"},
      {"[[acquire]]\nneed = 'OK'", "mine.toml:1: a step has either a send or a script"},
      {"[[acquire]]\nsend = 'SET {key} {tokn}'",
       "mine.toml:2: unknown placeholder 'tokn'; did you mean 'token'?"},
      {"[[acquire]]\nsend = 'SET {key'", "mine.toml:2: a { is not closed"},
      {"[[acquire]]\nsend = 'SET \"a b'", "mine.toml:2: a quote in the command is not closed"},
      {"[[acquire]]\nsend = ' '", "mine.toml:2: send has no command"},
      {"[[acquire]]\nsend = 'GET {x}'\nsave = 'x'", "mine.toml:2: unknown placeholder 'x'"},
      {"[[acquire]]\nsend = 'PING'\nsave = 'key'", "mine.toml:3: save takes a name of your own"},
      {"[[acquire]]\nsend = 'PING'\nneed = true", "mine.toml:3: need must be text"},
  };
  for (const auto& mistake : mistakes) {
    EXPECT_THAT(messageOf([&] { lockFromText(mistake.first); }), HasSubstr(mistake.second));
  }
}

TEST(LockFile, FillsPlaceholdersAfterSplittingWordsAndRunsOnFailure) {
  Lab lab(serverUnderTest());
  const auto lock = lockFromText(R"(
[[acquire]]
send = 'ECHO "two words"'
save = "said"
[[acquire]]
send = "SET {{{key}}}:x {said} PX {lease_ms}"
need = "never {token}"
[[on_failure]]
send = "ECHO {said}")");
  Names sent;
  for (const Event& event : playScenario(lab, {.settings = {.lock = lock,
                                                            .workload = workloadNamed("counter"),
                                                            .workers = 1,
                                                            .wait = Millis{0}}})
                                .events) {
    if (event.kind == EventKind::command) sent.push_back(event.exchange()->command.text());
  }
  EXPECT_EQ(sent, (Names{"ECHO \"two words\"", "SET {lock}:x \"two words\" PX 250",
                         "ECHO \"two words\""}));
}

TEST(TraceFile, SaysWhereAReplayParts) {
  Lab lab(serverUnderTest());
  const std::string text = traceText(playScenario(lab, findScenario("ttl-mis-delete")));
  const Replay tampered =
      replay(lab, parseTrace(replaced(text, R"("reply":"A")", R"("reply":"Z")"), "t.json"));
  EXPECT_EQ(tampered.parting,
            "the replay first differs from the trace at step 5: the trace has \"A: GET lock → Z\", "
            "and now it is \"A: GET lock → A\"");
  EXPECT_EQ(tampered.verdict(), Verdict::inconclusive);
  EXPECT_THAT(replay(lab, parseTrace(replaced(text, "resume A", "resume B"), "t.json")).parting,
              HasSubstr("at step 9: cannot resume B: B is not stalled"));
}

TEST(TraceFile, EachDamageGetsItsPlaceAndCause) {
  const std::string text = savedFile("trace-v1.json");
  const std::vector<std::pair<std::string, std::string>> damaged{
      {text.substr(0, text.size() / 2), "t.json: parse error at line"},
      {"[]", "t.json: this is not a Lock Lab trace"},
      {std::string(1000, '['), "nested more than 32 deep"},
      {replaced(text, "\"version\": 1", "\"version\": 9"), "format version 9"},
      {replaced(text, "\"workers\": 3", "\"workers\": 1"), "the run has no such worker"},
      {replaced(text, "\"workers\": 3", R"("workers": "3")"),
       "settings: workers must be a whole number"},
      {replaced(text, "\"rounds\"", "\"round\""),
       "settings: unknown key 'round'; did you mean 'rounds'?"},
      {replaced(text, R"("mode": "step")", R"("mode": "live")"),
       "event 1: a Live run has no steps"},
      {replaced(text, "stall A", "stal A"), "move 6: unknown move 'stal'"},
      {replaced(text, "\"arrived\"", "\"arived\""), "event 1: unknown kind 'arived'"},
  };
  for (const auto& damage : damaged) {
    EXPECT_THAT(messageOf([&] { parseTrace(damage.first, "t.json"); }), HasSubstr(damage.second));
  }
}

// These files are as version 1 wrote them. Never regenerate them: they must always open.
TEST(SavedFiles, OfVersionOneOpenWhole) {
  Lab lab(serverUnderTest());
  const Names allButStuck{"mutual-exclusion", "no-mis-delete", "no-lost-update"};
  const Replay stepped = replay(
      lab, parseTrace("\xEF\xBB\xBF" + replaced(savedFile("trace-v1.json"), "\n", "\r\n"), "t"));
  EXPECT_EQ(stepped.parting, "");
  EXPECT_EQ(violatedNames(stepped.run.statuses()), allButStuck);
  EXPECT_EQ(replay(lab, parseTrace(savedFile("live-trace-v1.json"), "t")).verdict(),
            Verdict::holds);
  Scenario scenario = scenarioFromText(savedFile("scenario-v1.toml"));
  EXPECT_EQ(violatedNames(playScenario(lab, scenario).statuses()), allButStuck);
  const Replay struck = replay(lab, parseTrace(savedFile("faults-trace-v1.json"), "t"));
  EXPECT_EQ(struck.parting, "");
  EXPECT_EQ(violatedNames(struck.run.statuses()), (Names{"mutual-exclusion", "one-row-a-user"}));
  EXPECT_EQ(playScenario(lab, scenarioFromText(savedFile("faults-scenario-v1.toml"))).schedule(),
            struck.run.schedule());
  scenario.settings.lock = lockFromText(savedFile("lock-v1.toml"));
  EXPECT_EQ(playScenario(lab, scenario).verdict(), Verdict::holds);
}

TEST(Files, AreRefusedPastTheirLimitAndReplacedWhole) {
  const ScratchFolder folder;
  const std::string path = folder.write("big.toml", std::string(4 * mebibyte + 1, '#'));
  EXPECT_THAT(messageOf([&] { findScenario(path); }), HasSubstr("larger than the limit of 4 MiB"));
  std::filesystem::create_symlink(path, folder.file("link"));
  writeFile(folder.file("link"), "new");
  EXPECT_EQ(readFile(path, mebibyte), "new");
  EXPECT_THAT(messageOf([&] { writeFile(folder.file("missing/file"), ""); }),
              HasSubstr("No such file"));
  EXPECT_THAT(messageOf([&] { readFile(folder.path(), mebibyte); }), HasSubstr("Is a directory"));
}

TEST(RedisUrl, IsReadInEveryFormAndNeverRepeated) {
  const auto fields = [](const char* url) {
    const Endpoint endpoint = parseRedisUrl(url);
    return joined(
        {endpoint.user, endpoint.password, endpoint.address(), std::to_string(endpoint.database)},
        "|");
  };
  EXPECT_EQ(fields("redis://localhost"), "||localhost:6379|0");
  EXPECT_EQ(fields(" REDIS://me:p@s/s:%41@localhost:7000/2 "), "me|p@s/s:A|localhost:7000|2");
  EXPECT_EQ(fields("redis://:pw@[::1]:7000/"), "|pw|::1:7000|0");
  EXPECT_EQ(fields("redis://pw@[::1]"), "|pw|::1:6379|0");
  for (const char* bad : {"secret@localhost", "rediss://:secret@localhost", "redis://me:secret",
                          "redis://:secret@", "redis://:secret%4@localhost",
                          "redis://:secret@localhost/x", "redis://localhost?pw=secret"}) {
    EXPECT_THAT(messageOf([&] { parseRedisUrl(bad); }),
                testing::AllOf(HasSubstr("bad server URL"), Not(HasSubstr("secret"))));
  }
}

}  // namespace
}  // namespace locklab::test
