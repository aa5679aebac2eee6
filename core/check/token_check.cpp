#include "check/token_check.hpp"

#include <algorithm>

#include "base/language.hpp"
#include "check/reductions.hpp"
#include "code/worker.hpp"
#include "oracle/times.hpp"

namespace locklab {
namespace {

std::string textOf(const Reply& reply, const ServerState& state) {
  std::string text = fingerprint(reply);
  state.appendFingerprint(text);
  return text;
}

void rewrite(Reply& reply, const std::function<std::string(std::string_view)>& rewritten) {
  reply.text = rewritten(reply.text);
  for (Reply& item : reply.items) rewrite(item, rewritten);
}

bool runsAnyScript(const Question& question) {
  return question.command.runsScript() ||
         std::ranges::any_of(question.state.transactions, [](const Transaction& open) {
           return std::ranges::any_of(open.commands, &Command::runsScript);
         });
}

}  // namespace

void TokenCheck::examine(const Question& question, const Answer& answer) {
  if (question.command.is("WAIT") || !seen_.insert(&answer).second) return;
  std::string asked = question.command.wire();
  question.state.appendFingerprint(asked);
  if (!shapes_.insert(withoutNumbers(asked + textOf(answer.reply, answer.after), 3)).second) return;

  const std::vector<int> seats = workersNamedIn(asked);
  bool alike =
      seats.empty() ||
      (!hasRealToken(answer.reply.asText(), workers_) &&
       (question.command.runsScript() || !hasRealToken(question.command.text(), workers_)));
  for (const std::vector<int>& assignment : assignmentsFor(seats.size(), runsAnyScript(question)))
    alike = alike && answersAlike(question, answer, seats, assignment);
  if (alike) return;
  if (!answersAlike(question, answer, {}, {})) {
    throw LabError(translated(
        "the lock is not deterministic: {} gave two different results from the same state",
        shortened(question.command.brief(), 60)));
  }
  if (!seats.empty()) throw Reconsider{&Reductions::symmetry};
}

/// Which workers play the parts. A plain command can tell tokens apart only by their order and
/// length, and a script in any way.
std::vector<std::vector<int>> TokenCheck::assignmentsFor(std::size_t parts, bool everyOne) const {
  constexpr std::size_t mostAssignments = 120;
  std::vector<std::vector<int>> assignments{{}};
  for (std::size_t part = 0; everyOne && part < parts && assignments.size() <= mostAssignments;
       ++part) {
    for (const std::vector<int>& assignment : std::exchange(assignments, {})) {
      for (int worker = 0; worker < workers_; ++worker) {
        if (std::ranges::count(assignment, worker) == 0)
          assignments.emplace_back(assignment).push_back(worker);
      }
    }
  }
  if (parts == 0 || (everyOne && assignments.size() <= mostAssignments)) return assignments;
  // Each worker in each part, with the others in rising and in falling order.
  assignments.clear();
  for (int first = 0; first < (everyOne ? workers_ : 1); ++first) {
    std::vector<int> assignment;
    while (assignment.size() < parts)
      assignment.push_back((first + static_cast<int>(assignment.size())) % workers_);
    assignments.insert(assignments.end(), {assignment, {assignment.rbegin(), assignment.rend()}});
  }
  return assignments;
}

bool TokenCheck::answersAlike(const Question& question, const Answer& answer,
                              const std::vector<int>& seats, const std::vector<int>& assignment) {
  const auto withRealTokens = [&](std::string_view text) {
    return withTokens(text, [&](int seat) {
      const auto part = std::ranges::find(seats, seat);
      return part == seats.end() ? markedToken(seat)
                                 : nameOf(workerAt(assignment[part - seats.begin()]));
    });
  };
  Question real = question;
  real.state.rewrite(withRealTokens);
  real.command = rewrittenBy(withRealTokens, real.command);
  Answer expected = answer;
  expected.after.rewrite(withRealTokens);
  rewrite(expected.reply, withRealTokens);
  const Answer found = oracle_->askServer(real);
  return textOf(found.reply, found.after) == textOf(expected.reply, expected.after);
}

}  // namespace locklab
