#include "check/oracle.hpp"

#include <algorithm>

#include "code/worker.hpp"

namespace locklab {
namespace {

// Connections of the oracle's own, numbered past every worker and the self that marks use.
constexpr WorkerId askingConnection = workerAt(100);
WorkerId watcherFor(std::size_t transaction) {
  return workerAt(101 + transaction);
}

std::string fingerprintOf(const Answer& answer) {
  std::string text = fingerprint(answer.reply);
  answer.after.appendFingerprint(text);
  return text;
}

bool expiresWithin(const Keyspace& keys, Millis time) {
  return std::ranges::any_of(keys, [&](const KeyState& key) { return key.ttl && *key.ttl < time; });
}

}  // namespace

Oracle::Oracle(Lab& lab, Reductions reductions, bool crossExamine)
    : lab_(&lab), reductions_(reductions), crossExamines_(crossExamine) {
  lab.reset();
}

const Answer& Oracle::answer(const Question& question) {
  std::string key =
      std::to_string(question.now.count()) + "+" + std::to_string(question.elapsed.count());
  key += question.server == ServerId::lock ? 'L' : 'S';
  question.state.appendFingerprint(key);
  key += question.command.wire();
  // Who asks matters only to a transaction.
  if (!question.state.transactions.empty() || question.command.is("WATCH") ||
      question.command.is("MULTI")) {
    key += nameOf(question.worker);
  }
  if (const auto known = answers_.find(key); known != answers_.end()) return *known->second;

  auto fresh = std::make_unique<Answer>(askServer(question));
  if (crossExamines_ && question.server == ServerId::lock && question.elapsed.count() == 0) {
    crossExamine(question, *fresh);
  }
  bytes_ += key.size() + 3 * fingerprintOf(*fresh).size() + 512;
  return *(answers_[key] = std::move(fresh));
}

Answer Oracle::askServer(const Question& question) {
  restore(question);
  Answer result{{}, question.state};
  std::vector<Transaction>& open = result.after.transactions;
  // Redis tells whether a WATCH has been broken only by ending it, so stand-ins do the watching.
  const auto watcher = [&](std::size_t index) -> Connection& {
    return lab_->connection(question.server, watcherFor(index));
  };
  for (std::size_t index = 0; index < open.size(); ++index) {
    for (const Command& command : open[index].commands) {
      if (!command.is("WATCH")) break;
      watcher(index).require(command);
    }
  }
  if (question.elapsed.count() > 0) {
    lab_->setTime(question.now + question.elapsed);
  } else {
    result.reply = perform(question);
  }
  result.after.keys = readKeyspace(lab_->server(question.server).admin());
  onServer_.at(indexOf(question.server)) = result.after.keys;
  for (std::size_t index = 0; index < open.size(); ++index) {
    const std::array ending{Command("MULTI"), Command("EXEC")};
    if (watcher(index).requireAll(ending).back().isNil()) open[index].dirty = true;
  }
  result.after.track(question.worker, question.command, result.reply);
  return result;
}

void Oracle::restore(const Question& question) {
  Keyspace keys = question.state.keys;
  // PEXPIRE 0 deletes a key, so one in its last millisecond is made a millisecond earlier.
  const Millis early{expiresWithin(keys, Millis{1}) ? 1 : 0};
  for (KeyState& key : keys) {
    if (key.ttl) *key.ttl += early;
  }
  std::vector<Command> commands;
  for (const KeyState& key : onServer_.at(indexOf(question.server)))
    commands.emplace_back("DEL", key.name);
  appendRestoration(keys, commands);
  lab_->setTime(question.now - early);
  lab_->server(question.server).admin().requireAll(commands);
  lab_->setTime(question.now);
}

Reply Oracle::perform(const Question& question) {
  Connection& connection = lab_->connection(question.server, askingConnection);
  const auto& open = question.state.transactions;
  const auto own = std::ranges::find(open, question.worker, &Transaction::worker);
  if (own != open.end()) {
    const std::string spoiler = "locklab:spoiler";
    const std::array spoiling{Command("WATCH", spoiler), Command("SET", spoiler, 1),
                              Command("DEL", spoiler)};
    if (own->dirty) connection.requireAll(spoiling);
    for (const Command& command : own->commands) connection.ask(command);
  }
  Reply reply = connection.ask(question.command);
  if (own != open.end() || question.command.is("WATCH") || question.command.is("MULTI")) {
    connection.ask(Command("DISCARD"));
    connection.require(Command("UNWATCH"));
  }
  return reply;
}

void Oracle::crossExamine(const Question& question, const Answer& first) {
  Renaming mirror;  // Reverses the order of the tokens, and is its own inverse.
  for (int index = 0; index < mostCheckedWorkers; ++index)
    mirror.set(index, mostCheckedWorkers - 1 - index);
  const auto sameWhen = [&](bool mirrored, bool later) {
    const Renaming renaming = mirrored ? mirror : Renaming();
    Question again = question;
    again.state.rename(renaming);
    renaming.apply(again.worker);
    if (mirrored) renaming.apply(again.command);
    if (later) again.now += Millis{86'461'001};
    Answer second = askServer(again);
    renaming.apply(second.reply);
    second.after.rename(renaming);
    return fingerprintOf(second) == fingerprintOf(first);
  };
  if (sameWhen(reductions_.symmetry, reductions_.relativeTime)) return;

  Reductions fewer = reductions_;
  if (!sameWhen(false, false) || (!fewer.symmetry && !fewer.relativeTime)) {
    throw LabError("the lock is not deterministic: " + shortened(question.command.brief(), 60) +
                   " gave two different results from the same state");
  }
  (!fewer.symmetry || (fewer.relativeTime && !sameWhen(false, true)) ? fewer.relativeTime
                                                                     : fewer.symmetry) = false;
  throw Reconsider{fewer};
}

}  // namespace locklab
