#include "homework/solution.hpp"

#include "base/language.hpp"
#include "check/challenge.hpp"
#include "formats/scenario_file.hpp"
#include "formats/scenario_parts.hpp"
#include "step/player.hpp"

namespace locklab {

Scenario solutionOf(const Scenario& level, const Run& run) {
  Scenario solution = level;
  solution.expectation.reset();
  solution.schedule.clear();
  for (const Move& move : run.schedule()) solution.schedule.push_back(Directive::of(move));
  return solution;
}

std::string impossibilityText(Scenario level) {
  level.schedule.clear();
  level.expectation.reset();
  level.review.clear();
  // [challenge] is then the last table.
  return scenarioText(level) + "impossible = true\n";
}

Solution parseSolution(std::string_view text, const std::string& fileName, const Scenario& level) {
  const TomlReader file(text, fileName);
  Solution solution{readSchedule(file, file.root(), level.settings.workers)};
  if (const toml::node* claim = file.root().at_path("challenge.impossible").node())
    solution.claimsImpossible = file.truth(*claim, "impossible");
  if (solution.schedule.empty() && !solution.claimsImpossible)
    throw FileError(fileName, 1, translated("the file has no moves, so it solves no challenge"));
  return solution;
}

Run playSolution(Lab& lab, Scenario level, const std::stop_token& stop) {
  level.settings = withoutFaults(level.settings);
  std::vector<Move> moves;
  if (level.schedule.empty()) return playMoves(lab, level.settings, moves);
  const Run whole = playScenario(lab, level, stop);
  if (!whole.caveats.failure.empty()) throw LabError(whole.caveats.failure);
  for (FaultBudget left = level.budget; const PlayedMove& played : whole.moves) {
    // The player finishes every run in turns, and those moves are not the student's.
    if (played.beat < 0) break;
    if (const std::string why = budgetObjection(played.move, left); !why.empty()) {
      const Directive& line = level.schedule[played.beat];
      throw InputError(translated("{}: cannot {}: {}", line.place, line.text, why));
    }
    left.charge(played.move);
    moves.push_back(played.move);
  }
  return playMoves(lab, level.settings, moves);
}

}  // namespace locklab
