#include <toml++/toml.h>

#include <nlohmann/json.hpp>

#include "support/lab_helpers.hpp"
#include "support/processes.hpp"

namespace locklab::test {
namespace {

constexpr std::string_view casesFolder = LOCKLAB_SOURCE_DIR "/tests/cases/";

toml::table allCases() {
  return toml::parse_file(std::string(casesFolder) + "cases.toml");
}

Names caseNames() {
  Names names;
  for (const auto& [name, table] : allCases()) names.emplace_back(name.str());
  return names;
}

Finished runInCasesFolder(const std::string& line) {
  Names arguments = splitCommandLine(line);
  for (std::string& word : arguments) {
    if (word.starts_with("./")) word.replace(0, 2, casesFolder);
  }
  return runCli(arguments);
}

class Case : public testing::TestWithParam<std::string> {};

TEST_P(Case, GetsItsRightAnswer) {
  const toml::table cases = allCases();
  const auto given = cases[GetParam()];
  const Finished result = runInCasesFolder(given["args"].value_or(std::string()) + " --json");
  std::vector<int> rightStatuses{0, 1, 3};
  if (const toml::array* listed = given["exit"].as_array()) {
    rightStatuses.clear();
    for (const toml::node& status : *listed) rightStatuses.push_back(status.value_or(-1));
  }
  EXPECT_THAT(rightStatuses, testing::Contains(result.status)) << result.out << result.err;
  EXPECT_THAT(result.out + result.err, HasSubstr(given["says"].value_or(std::string())));
  if (const toml::table* wanted = given["want"].as_table()) {
    const auto found = nlohmann::json::parse(result.out).at("invariants");
    for (const auto& [name, right] : *wanted) {
      const std::string states = right.value_or(std::string());
      EXPECT_THAT(split(states, ' '), testing::Contains(found.value(name.str(), "not judged")))
          << name.str() << ": " << result.out;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(LockFiles, Case, testing::ValuesIn(caseNames()),
                         [](const auto& each) { return testName(each.param); });

}  // namespace
}  // namespace locklab::test
