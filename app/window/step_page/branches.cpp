#include "step_page/branches.hpp"

#include <algorithm>

#include "base/language.hpp"
#include "formats/setting_table.hpp"
#include "homework/solution.hpp"
#include "program/program_lock.hpp"
#include "step/player.hpp"

namespace locklab::ui {
namespace {

bool startsWith(const Run& run, std::span<const PlayedMove> moves) {
  return run.moves.size() >= moves.size() &&
         std::ranges::equal(std::span(run.moves).first(moves.size()), moves, {}, &PlayedMove::move,
                            &PlayedMove::move);
}

}  // namespace

Branches::Branches(const ServerProgram& program) : bench_{LabOnDemand(program)} {
  bench_.lab.warmUp();
  connect(&jobs_, &Jobs::failed, this, &Branches::failed);
}

void Branches::clear() {
  for (Branch& branch : branches_) jobs_.dispose(std::move(branch.run));
  branches_.clear();
  current_ = 0;
}

void Branches::open(const Scenario& scenario) {
  clear();
  jobs_.start([this, scenario](const Jobs::Context& job) -> Jobs::Outcome {
    const auto run =
        untilProgramIsKnown(scenario.settings, [&] { return bench_.opened(scenario, job.stop); });
    if (!run->caveats.failure.empty() && run->moves.empty()) throw LabError(run->caveats.failure);
    return [this, run, scripted = !scenario.challenge] {
      branches_ = {{run, std::nullopt, scripted}};
      emit changed(0);
    };
  });
}

void Branches::open(std::shared_ptr<const Run> run) {
  clear();
  jobs_.abandon();
  branches_ = {{std::move(run)}};
  emit changed(0);
}

void Branches::setSaved(const std::shared_ptr<const Run>& saved) {
  for (Branch& branch : branches_) branch.unsaved = branch.unsaved && branch.run != saved;
}

void Branches::narrate(int position, std::string words) {
  branches_.at(current_).narration[position] = std::move(words);
  branches_.at(current_).unsaved = true;
}

void Branches::act(int position, const Move& move, bool worthSaving) {
  const std::shared_ptr<const Run> from = run();
  std::vector<PlayedMove> wanted(from->moves.begin(), from->moves.begin() + position);
  wanted.push_back({move});
  // A move that some branch has already made leads there; this one is looked at first.
  for (std::size_t offset = 0; offset < branches_.size(); ++offset) {
    const std::size_t index = (current_ + offset) % branches_.size();
    if (!startsWith(*branches_[index].run, wanted)) continue;
    current_ = static_cast<int>(index);
    emit changed(position + 1);
    return;
  }
  jobs_.start(
      [this, from, position, move, worthSaving, parent = current_](const Jobs::Context& job) {
        return [this, position, parent, worthSaving,
                longer = untilProgramIsKnown(from->settings, [&] {
                  return bench_.continued(*from, position, move, job.stop);
                })] {
          current_ = parent;
          std::map<int, std::string> narration = branches_[parent].narration;
          narration.erase(narration.upper_bound(position), narration.end());
          if (position == std::ssize(branches_[parent].run->moves)) {
            branches_[parent] = {longer, branches_[parent].forkedAfter, false,
                                 worthSaving || branches_[parent].unsaved, narration};
          } else {
            current_ = static_cast<int>(branches_.size());
            branches_.push_back({longer, position, false, worthSaving, narration});
          }
          emit changed(position + 1);
        };
      });
}

std::shared_ptr<const Run> Branches::Bench::opened(const Scenario& scenario,
                                                   const std::stop_token& stop) {
  session.reset();
  try {
    auto run = std::make_shared<Run>(scenario.challenge ? playSolution(lab.get(), scenario, stop)
                                                        : playScenario(lab.get(), scenario, stop));
    if (!run->caveats.failure.empty()) discard();
    return run;
  } catch (const LabError&) {
    discard();
    throw;
  }
}

std::shared_ptr<const Run> Branches::Bench::continued(const Run& from, int position,
                                                      const Move& move,
                                                      const std::stop_token& stop) {
  const auto kept = std::span(from.moves).first(position);
  if (const int now = programRevision(from.settings); std::exchange(revision, now) != now)
    session.reset();
  try {
    if (!session || session->run().moves.size() != kept.size() ||
        !startsWith(session->run(), kept) ||
        !sameSettings(session->run().settings, from.settings)) {
      session.reset();
      session = std::make_unique<Session>(lab.get(), from.settings);
      for (const PlayedMove& played : kept) {
        if (stop.stop_requested()) throw LabError(translated("it was stopped"));
        session->play(played.move);
      }
    }
    session->play(move);
  } catch (const LabError&) {
    discard();
    throw;
  }
  auto run = std::make_shared<Run>(session->run());
  // A line of the lesson that was left unfinished must not be narrated as if it had happened.
  const int unfinished = position < std::ssize(from.moves) ? from.moves[position].beat : -1;
  for (std::size_t index = 0; index < kept.size(); ++index) {
    if (kept[index].beat != unfinished) run->moves[index].beat = kept[index].beat;
  }
  return run;
}

void Branches::Bench::discard() {
  session.reset();
  lab.discard();
}

}  // namespace locklab::ui
