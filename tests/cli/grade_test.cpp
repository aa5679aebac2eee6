#include "base/files.hpp"
#include "formats/lock_file.hpp"
#include "support/lab_helpers.hpp"
#include "support/processes.hpp"

namespace locklab::test {
namespace {

TEST(GradeCommand, PrintsARowForEachFileAndNeverGradesOrOverwritesTheWrongOne) {
  const ScratchFolder folder;
  const std::string good =
      folder.write("ann.toml", lockFileOf(*builtInLock("identity")).value_or(""));
  const std::string bad = folder.write("bo.toml", "[[acquire]]\nsend = 'PING'");
  const std::string csv = folder.write("grades.csv", "last time");
  const Finished all = runCli({"grade", "make-it-release", folder.path(), "--csv", csv});
  EXPECT_EQ(all.status, 1);
  EXPECT_THAT(all.out,
              testing::ContainsRegex("ann.toml +passed.*\nbo.toml +failed.*\n1 of 2 passed"));
  EXPECT_THAT(readFile(csv, mebibyte), HasSubstr("\"ann.toml\",passed"));
  EXPECT_EQ(runCli({"grade", "make-it-release", good}).status, 0);
  EXPECT_THAT(runCli({"grade", "make-it-release", bad}).out, HasSubstr("PING"));
  EXPECT_EQ(runCli({"grade", "make-it-release", folder.path(), "--csv", good}).status, 2);
  EXPECT_EQ(runCli({"grade", "make-it-release", good, "--redis-server", "/no/such"}).status, 3);
}

}  // namespace
}  // namespace locklab::test
