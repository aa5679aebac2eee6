#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/processes.hpp"

#include "base/language.hpp"
#include "catalog/catalog.hpp"
#include "formats/trace_file.hpp"

namespace locklab::test {
namespace {

using testing::HasSubstr;

/// The error for an unknown lock, with just these of the locale's variables set.
std::string errorUnder(Names variables, const Names& flags = {}) {
  variables.insert(variables.begin(), {"-u", "LC_ALL", "-u", "LC_MESSAGES", "-u", "LANG"});
  variables.insert(variables.end(), {LOCKLAB_BIN_DIR "/locklab-cli", "run", "--lock", "tll"});
  variables.insert(variables.end(), flags.begin(), flags.end());
  const Finished run = Program("/usr/bin/env", variables).finish();
  EXPECT_EQ(run.status, 2);
  return run.err;
}

TEST(Translations, FollowTheLocaleUnlessLangIsGiven) {
  const auto chinese = HasSubstr("未知的锁“tll”；你是指“ttl”吗？");
  const auto english = HasSubstr("unknown lock 'tll'; did you mean 'ttl'?");
  EXPECT_THAT(errorUnder({}), english);
  EXPECT_THAT(errorUnder({"LANG=zh_CN.UTF-8"}), chinese);
  EXPECT_THAT(errorUnder({"LANG=fr_FR.UTF-8"}), english);
  EXPECT_THAT(errorUnder({"LANG=en_US.UTF-8", "LC_MESSAGES=zh_CN"}), chinese);
  EXPECT_THAT(errorUnder({"LANG=en_US.UTF-8", "LANGUAGE=fr:zh_CN:en"}), chinese);
  EXPECT_THAT(errorUnder({"LANG=zh_CN.UTF-8", "LANGUAGE=zh_CN", "LC_ALL=C"}), english);
  EXPECT_THAT(errorUnder({"LC_ALL=zh_CN.UTF-8"}, {"--lang", "en"}), english);
  EXPECT_THAT(errorUnder({"LC_ALL=C"}, {"--lang=zh-CN"}), chinese);
  EXPECT_THAT(errorUnder({}, {"--lang", "fr"}), HasSubstr("unknown language 'fr'"));
  EXPECT_THAT(errorUnder({}, {"--lang"}), HasSubstr("--lang needs a language"));
}

TEST(Translations, ATraceOfOneLanguageReplaysInTheOther) {
  const ScratchFolder folder;
  for (const char* lesson : {"ttl-mis-delete", "tickets-oversold", "failover-loses-lock"}) {
    const std::string english = folder.file("en.json");
    const std::string chinese = folder.file("zh.json");
    ASSERT_EQ(runCli({"run", lesson, "--trace", english}).status, 1);
    ASSERT_EQ(runCli({"run", lesson, "--trace", chinese, "--lang", "zh-CN"}).status, 1);
    EXPECT_THAT(runCli({"replay", english, "--lang", "zh-CN"}).out, HasSubstr("结论：被违反"));
    EXPECT_THAT(runCli({"replay", chinese}).out, HasSubstr("Verdict: violated"));
  }
}

TEST(Translations, ATracesNotesAreReadInTheReadersLanguage) {
  const auto readIn = [](const char* language, const std::string& note) {
    setLanguage(language);
    const std::string text = traceText([&] {
      locklab::Run run(defaultSettings(), Mode::live);
      run.caveats.notes = {note};
      return run;
    }());
    std::string read = parseTrace(text, "trace.json").caveats.notes.at(0);
    setLanguage("en");
    return read;
  };
  const std::vector<std::pair<std::string, std::string>> notes{
      {"Who deleted whose lock cannot be established: the server refused MONITOR (NOPERM it is not "
       "yours).",
       "无法确定谁删了谁的锁：服务器拒绝了 MONITOR（NOPERM it is not yours）。"},
      {"cannot start 1 thread: EAGAIN", "无法启动 1 个线程：EAGAIN"},
      {"cannot start 2,000 threads: EAGAIN", "无法启动 2,000 个线程：EAGAIN"},
      {"A note of the teacher's {own}.", "A note of the teacher's {own}."}};
  for (const auto& [english, chinese] : notes) {
    EXPECT_EQ(readIn("zh-CN", english), chinese);
    EXPECT_EQ(readIn("en", chinese), english);
    EXPECT_EQ(readIn("zh-CN", chinese), chinese);
    EXPECT_EQ(readIn("en", english), english);
  }
}

TEST(Translations, CoverTheParsersOwnWords) {
  EXPECT_THAT(runCli({"run", "--help", "--lang", "zh-CN"}).out,
              testing::AllOf(HasSubstr("--live 不能同用: --step     用"),
                             testing::Not(HasSubstr("Options:"))));
  EXPECT_THAT(runCli({"replay", "--lang", "zh-CN"}).err, HasSubstr("缺少参数 trace"));
  EXPECT_THAT(runCli({"replay"}).err, HasSubstr("trace is required"));
}

TEST(Translations, LeaveTheKeysAndVerdictsOfJsonAlone) {
  const auto report = [](const char* language) {
    return nlohmann::json::parse(
        runCli({"run", "hot-key-expires", "--json", "--lang", language}).out);
  };
  const nlohmann::json english = report("en");
  const nlohmann::json chinese = report("zh-CN");
  for (const auto& change : nlohmann::json::diff(english, chinese))
    EXPECT_EQ(change.at("op"), "replace") << change;
  for (const char* key : {"verdict", "invariants", "totals"})
    EXPECT_EQ(english.at(key), chinese.at(key)) << key;
}

TEST(Translations, ATableLinesUpByColumns) {
  const Finished comparison =
      runCli({"compare", "ttl-mis-delete", "--locks", "ttl,fencing", "--lang", "zh-CN"});
  const auto columnOf = [&](std::string_view heading) {
    const std::size_t line = comparison.out.find("\n" + std::string(heading)) + 1;
    const std::size_t cell = comparison.out.find_first_not_of(' ', line + heading.size());
    return displayWidth(comparison.out.substr(line, cell - line));
  };
  ASSERT_THAT(comparison.out, HasSubstr("\n发送的命令 "));
  EXPECT_EQ(columnOf("发送的命令"), columnOf("no-mis-delete"));
}

/// What po/update says of a source tree with one sentence, and these entries in its catalogue.
Finished audit(const std::string& entries) {
  const ScratchFolder tree;
  for (const char* folder : {"core/base", "po/xx"})
    std::filesystem::create_directories(tree.path() / folder);
  tree.write("core/base/text.cpp", R"(auto text = translated("{} of {}", 1, 2);)");
  tree.write("po/xx/base.po", R"(msgid ""
msgstr "Content-Type: text/plain; charset=UTF-8\nPlural-Forms: nplurals=1; plural=0;\n"

)" + entries);
  return Program(LOCKLAB_SOURCE_DIR "/po/update", {"--root", tree.path()}).finish();
}

TEST(Translations, TheAuditFindsEachKindOfFault) {
  const std::string english = "msgid \"{} of {}\"\n";
  const std::string sound = english + "msgstr \"{1}/{0}\"\n";
  EXPECT_EQ(audit(sound).status, 0);
  const std::vector<std::pair<std::string, std::string>> faults{
      {"", "missing"},
      {english + "msgstr \"\"\n", "missing"},
      {"#, fuzzy\n" + sound, "fuzzy"},
      {sound + "\nmsgid \"gone\"\nmsgstr \"x\"\n", "outdated"},
      {english + "msgstr \"{}\"\n", "placeholders differ"},
      {english + "msgstr \"{1}/{}\"\n", "placeholders differ"},
      {english + "msgstr \"{}/{} %1\"\n", "placeholders differ"}};
  for (const auto& [entries, fault] : faults) {
    const Finished result = audit(entries);
    EXPECT_EQ(result.status, 1) << entries;
    EXPECT_THAT(result.out, HasSubstr(fault)) << entries;
  }
}

TEST(Translations, AreComplete) {
  const Finished result = Program(LOCKLAB_SOURCE_DIR "/po/update", {}).finish();
  EXPECT_EQ(result.status, 0) << result.out << result.err;
}

}  // namespace
}  // namespace locklab::test
