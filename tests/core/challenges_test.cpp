#include "check/challenge.hpp"
#include "formats/course.hpp"
#include "formats/phrases.hpp"
#include "support/lab_helpers.hpp"

namespace locklab::test {
namespace {

/// Follows the hints from a position, and returns the score at the goal, or 0 if there is no way.
int scoreByHints(const Scenario& level, const Names& opening) {
  const InvariantId target = level.challenge.value_or(Challenge{}).target;
  Lab played(serverUnderTest());
  Lab asked(serverUnderTest());
  Session session(played, level.settings);
  const locklab::Run& run = session.run();
  for (const std::string& move : opening) session.play(parseDirective(move).move);
  const auto hint = [&] { return hintFor(asked, run, run.moves.size(), target, level.budget); };
  const int promised = scoreOf(run, run.moves.size()) + hint().movesToGoal;
  while (run.firstViolationOf(target) == nullptr) {
    const std::optional<Move> move = hint().move;
    if (!move) return 0;
    EXPECT_EQ(budgetObjection(*move, budgetLeft(level.budget, run, run.moves.size())), "");
    session.play(*move);
  }
  EXPECT_EQ(scoreOf(run, run.moves.size()), promised);
  return promised;
}

TEST(Challenges, HintsWinEachLevelAtParButForTheOneThatCannotBeWon) {
  std::map<std::string, int> pars;
  for (const Chapter& chapter : course()) {
    for (const Scenario& level : chapter.lessons) {
      if (level.challenge) pars[level.name] = scoreByHints(level, {});
    }
  }
  EXPECT_EQ(pars, (std::map<std::string, int>{{"challenge-lose-one", 5},
                                              {"challenge-both-look", 4},
                                              {"challenge-careless", 4},
                                              {"challenge-no-finally", 3},
                                              {"challenge-gap", 3},
                                              {"challenge-mis-delete", 8},
                                              {"challenge-same-time", 4},
                                              {"challenge-lua", 8},
                                              {"challenge-fence", 0}}));
}

TEST(Challenges, AHintStartsFromWhereTheStudentIs) {
  const Scenario level = findScenario("challenge-mis-delete");
  EXPECT_GT(scoreByHints(level, {"step B", "step A"}), 8);
  EXPECT_EQ(scoreByHints(level, {"step A", "stall A", "resume A"}), 0);
}

}  // namespace
}  // namespace locklab::test
