#include "step_page/challenge_judge.hpp"

#include "base/language.hpp"

namespace locklab::ui {

ChallengeJudge::ChallengeJudge(const ServerProgram& program) : lab_(program) {
  connect(&jobs_, &Jobs::failed, this, [this](const QString& why) {
    remark({Tone::bad, tr("The checker gave no answer."), asSentence(why)});
  });
}

void ChallengeJudge::open(const Scenario& scenario) {
  jobs_.abandon();
  level_ = scenario;
  par_.reset();
  refuted_ = false;
  remark_ = {};
  if (isActive()) ask(std::make_shared<Run>(scenario.settings, Mode::step), 0, {});
}

// Par comes with the first answer, so a hint that is asked for at once does not lose it.
void ChallengeJudge::ask(std::shared_ptr<const Run> run, int position, Answering answer) {
  jobs_.start([this, run = std::move(run), position, answer = std::move(answer),
               target = challenge().target, budget = level_.budget,
               known = par_](const Jobs::Context& job) {
    const auto hintAt = [&](int moves) {
      return hintFor(lab_.get(), *run, moves, target, budget,
                     {.bytesInUse = residentBytes(), .stop = job.stop});
    };
    try {
      const Hint hint = hintAt(position);
      const int par = known ? *known : (position == 0 ? hint : hintAt(0)).movesToGoal;
      return [this, hint, par, answer] {
        par_ = par;
        if (answer) answer(hint);
        emit changed();
      };
    } catch (const LabError&) {
      lab_.discard();
      throw;
    }
  });
}

void ChallengeJudge::remark(Commentary words) {
  remark_.words = std::move(words);
  emit changed();
}

QString ChallengeJudge::objectionTo(const Move& move, const Moment& moment) const {
  return isActive()
             ? qt(budgetObjection(move, budgetLeft(level_.budget, *moment.run, moment.position)))
             : QString();
}

bool ChallengeJudge::isWon(const Moment& moment) const {
  return moment.scene.breaches.at(indexOf(challenge().target)) > 0;
}

Commentary ChallengeJudge::commentary(const Moment& moment, const Commentary& usual) const {
  if (isWon(moment)) {
    const Violation& winning = *moment.run->firstViolationOf(challenge().target);
    const int score = scoreOf(*moment.run, moment.run->events[winning.event].step);
    const QString par = par_ ? tr("Par is %1.").arg(*par_) : QString();
    return {
        Tone::good,
        asSentences(
            {qt(translatedPlural("Solved in {} move.", "Solved in {} moves.", score)), par}),
        asSentences({qt(explain(moment.run->events, winning).sentence), qt(level_.conclusion)})};
  }
  if (remark_.run == moment.run && remark_.position == moment.position) return remark_.words;
  const QString goal = qt(challenge().goal);
  if (moment.position == 0) {
    return {Tone::question, goal,
            tr("You are the scheduler: step the workers, advance the clock and spend your faults. "
               "Not every challenge can be won.")};
  }
  if (moment.scene.over)
    return {Tone::plain, tr("The run is over, and the goal was not reached."),
            tr("Go back and try another way. Goal: %1").arg(goal)};
  return {usual.tone, usual.headline, tr("Goal: %1").arg(goal)};
}

QString ChallengeJudge::standing(const Moment& moment) const {
  const FaultBudget left = budgetLeft(level_.budget, *moment.run, moment.position);
  QStringList parts{tr("moves: %1").arg(scoreOf(*moment.run, moment.position))};
  if (par_ && *par_ > 0) parts << tr("par: %1").arg(*par_);
  if (level_.budget.stalls > 0) parts << tr("stalls left: %1").arg(left.stalls);
  if (level_.budget.crashes > 0) parts << tr("crashes left: %1").arg(left.crashes);
  if (level_.budget.errors > 0) parts << tr("errors left: %1").arg(left.errors);
  if (level_.budget.ofServers() > 0) parts << tr("server faults left: %1").arg(left.ofServers());
  return parts.join(" · ");
}

std::vector<Banner::Offer> ChallengeJudge::offers(const std::shared_ptr<const Moment>& moment) {
  return {{"hint", tr("Hint"), [this, moment] { giveHint(*moment); }},
          {"impossible", tr("It cannot be done"), [this, moment] { judgeClaim(*moment); }}};
}

void ChallengeJudge::giveHint(const Moment& moment) {
  remark_ = {moment.run, moment.position};
  remark({Tone::question, tr("Searching every way on from here…")});
  ask(moment.run, moment.position, [this](const Hint& hint) {
    if (hint.move) {
      remark({Tone::question, tr("Hint: %1.").arg(qt(textOf(*hint.move))),
              tr("The shortest way from here takes %1 more moves; stalling and resuming are not "
                 "counted.")
                  .arg(hint.movesToGoal)});
    } else {
      remark({Tone::question, tr("No way is left from here."),
              tr("Go back and try another, or say that it cannot be done.")});
    }
  });
}

void ChallengeJudge::judgeClaim(const Moment& moment) {
  remark_ = {moment.run, moment.position};
  remark({Tone::question, tr("Searching every schedule…")});
  ask(moment.run, 0, [this](const Hint& hint) {
    if (hint.move) {
      remark({Tone::bad, tr("It can be done."),
              tr("The checker found a way that takes %1 moves.").arg(hint.movesToGoal)});
    } else {
      refuted_ = true;
      remark({Tone::good, tr("Right: it cannot be done."),
              asSentences({tr("None of the %1 states within this budget gets there.")
                               .arg(qt(grouped(static_cast<std::int64_t>(hint.states)))),
                           qt(level_.conclusion)})});
    }
  });
}

}  // namespace locklab::ui
