#include "story/narration.hpp"

#include <algorithm>

#include "base/sentences.hpp"
#include "code/workload.hpp"
#include "redis/signal_commands.hpp"
#include "story/wording.hpp"

namespace locklab {
namespace {

class MoveEvents {
 public:
  MoveEvents(const Run& run, std::size_t move)
      : events_(run.events.begin() + static_cast<std::ptrdiff_t>(run.eventsAfter(move)),
                run.events.begin() + static_cast<std::ptrdiff_t>(run.eventsAfter(move + 1))) {}

  const Event* find(EventKind kind) const {
    const auto found = std::ranges::find(events_, kind, &Event::kind);
    return found == events_.end() ? nullptr : &*found;
  }
  bool has(EventKind kind) const { return find(kind) != nullptr; }
  auto begin() const { return events_.begin(); }
  auto end() const { return events_.end(); }

 private:
  std::ranges::subrange<EventLog::const_iterator> events_;
};

/// "A's SET on server 2"
std::string commandOf(const std::string& who, const Exchange& exchange) {
  const std::string verb =
      exchange.command.is("EVAL") ? translated("script") : printable(exchange.command.verb());
  return exchange.oneOfSeveral ? translated("{}'s {} on {}", who, verb, serverText(exchange.server))
                               : translated("{}'s {}", who, verb);
}

std::string answered(const std::string& who, const Exchange& exchange) {
  const std::string command = commandOf(who, exchange);
  if (exchange.pending == Exchange::Pending::blocked)
    return translated("{} finds nothing, and blocks", command);
  if (exchange.pending == Exchange::Pending::heldUp)
    return translated("{} is held up on its way, and gets no reply in time", command);
  if (exchange.replyLost) return translated("{} is run, but its reply is lost", command);
  if (exchange.reply.kind == Reply::Kind::silence) return translated("{} gets no reply", command);
  const std::string reply = printable(exchange.reply.asText());
  // An error's first word names it, and the rest stands under the headline.
  return translated(
      "{} returns {}", command,
      exchange.reply.isError() ? reply.substr(0, reply.find(' ')) : shortened(reply, 160));
}

std::string asSentence(const std::string& clause) {
  return translatedIn("a clause as a sentence", "{}.", clause);
}

std::string clauseOf(WorkerId worker, const std::string& deed) {
  return translatedIn("a worker, and what it does", "{} {}", nameOf(worker), deed);
}

std::string joinedClauses(const Names& clauses) {
  return joined(clauses, translatedIn("between clauses", ", and "));
}

std::string capitalized(std::string text) {
  if (!text.empty() && text[0] >= 'a' && text[0] <= 'z')
    text[0] = static_cast<char>(text[0] - 'a' + 'A');
  return text;
}

/// "A deletes B's lock.", or empty if the move took no hold.
std::string narrateHoldLoss(const MoveEvents& events) {
  const Event* taken = events.find(EventKind::holdTaken);
  if (taken == nullptr) return {};
  const auto& loss = taken->as<HoldLoss>();
  constexpr std::array sentences{translatable("{} deletes {}'s lock."),
                                 translatable("{} overwrites {}'s lock."),
                                 translatable("{} shortens {}'s lock.")};
  return translated(nameIn(sentences, loss.how), nameOf(taken->worker), nameOf(loss.owner));
}

std::string narrateFault(const MoveEvents& events, const JudgeState& before) {
  const Event& fault = *events.begin();
  Names losses;
  for (const Event& event : events) {
    if (!event.isAboutKey() || !holdsLocks(event.keyServer())) continue;
    const WorkerId owner = before.ownerOf(event);
    const bool isNew = event.kind == EventKind::keyChanged &&
                       (owner == WorkerId::nobody || events.has(EventKind::keyLost));
    if (event.kind == EventKind::keyLost)
      losses.push_back(owner == WorkerId::nobody ? describe(event)
                                                 : translated("{}'s key is gone", nameOf(owner)));
    if (isNew && fault.as<Move>().kind != MoveKind::jump && event.key().name == lockKeyName)
      losses.push_back(translated("an old lock is back"));
  }
  if (losses.size() > 2)
    losses = {translatedPlural("{} key is gone", "{} keys are gone", std::ssize(losses))};
  const std::string what = fault.worker == WorkerId::nobody
                               ? capitalized(describe(fault))
                               : clauseOf(fault.worker, describe(fault));
  return losses.empty()
             ? asSentence(what)
             : translatedIn("a fault, and what follows from it", "{}: {}.", what, listed(losses));
}

std::string narrateAcquire(const std::string& who, const MoveEvents& events, const Exchange& sent) {
  const std::string answer = answered(who, sent);
  if (events.has(EventKind::entered)) {
    return sent.oneOfSeveral ? translated("{}. It has a majority, and so the lock.", answer)
                             : translated("{}: it has the lock.", answer);
  }
  if (events.has(EventKind::won)) return translated("{}: it has the lock once more.", answer);
  if (events.has(EventKind::gaveUp)) return translated("{}: it gives up.", answer);
  if (const Event* slept = events.find(EventKind::slept))
    return translated("{}: it will try again in {} ms.", answer, slept->as<Millis>().count());
  if (const Event* blocked = events.find(EventKind::blocked);
      blocked != nullptr && sent.pending != Exchange::Pending::blocked)
    return translated("{}: it waits for a message.", answer);
  return asSentence(answer);
}

/// "A lowers the stock to 1, and hands buyer 1 a ticket", or empty if it noted nothing.
std::string notesOf(WorkerId worker, const MoveEvents& events) {
  Names phrases;
  for (const Event& event : events) {
    if (event.kind == EventKind::noted && event.worker == worker)
      phrases.push_back(phraseOf(event.as<Note>()));
  }
  return phrases.empty() ? "" : clauseOf(worker, joinedClauses(phrases));
}

std::string narrateWork(const std::string& who, const MoveEvents& events, const Exchange& sent) {
  if (events.has(EventKind::refused)) {
    return translated("The store refuses {}'s write: it has seen a higher fencing token.", who);
  }
  if (const Event* noted = events.find(EventKind::noted))
    return asSentence(notesOf(noted->worker, events));
  if (sent.label != "read") return asSentence(answered(who, sent));
  const std::string value = grouped(sent.reply.number());
  const Event* slept = events.find(EventKind::slept);
  if (slept == nullptr) return translated("{} reads {} from the counter.", who, value);
  return translated("{} reads {} from the counter and works for {} ms.", who, value,
                    slept->as<Millis>().count());
}

std::string narrateRelease(const std::string& who, const MoveEvents& events, const Exchange& sent,
                           const JudgeState& before) {
  if (std::string loss = narrateHoldLoss(events); !loss.empty()) return loss;
  for (const Event& event : events) {
    if (event.kind != EventKind::keyRemoved) continue;
    const WorkerId owner = before.ownerOf(event);
    if (owner == event.worker && sent.replyLost) break;
    if (owner == event.worker)
      return sent.oneOfSeveral
                 ? translated("{} deletes its key on {}.", who, serverText(sent.server))
                 : translated("{} deletes its own lock.", who);
  }
  const bool last = std::ranges::any_of(events, [&](const Event& event) {
    return nameOf(event.worker) == who &&
           (event.kind == EventKind::finished || event.phase != Phase::release);
  });
  const bool nothing = last && !sent.replyLost && sent.pending == Exchange::Pending::no &&
                       !sent.command.is("PUBLISH") && !sent.oneOfSeveral &&
                       !events.has(EventKind::keyRemoved) && !events.has(EventKind::keyChanged);
  return nothing ? translated("{}: it deletes nothing.", answered(who, sent))
                 : asSentence(answered(who, sent));
}

std::string narrateRenewal(const std::string& who, const Exchange& sent) {
  if (sent.reply.failed() || sent.replyLost)
    return translated("{}'s watchdog gets no answer, and will try again.", who);
  if (sent.reply.ok()) return translated("{}'s watchdog renews the TTL.", who);
  return translated("{}'s watchdog finds that the lock is no longer its own, and stops.", who);
}

/// The lab cannot know what a reply means to a program.
std::string narrateBackground(const std::string& who, const Exchange& sent) {
  return translated("{}'s background thread sends {}, and gets: {}.", who, printable(sent.name()),
                    replyInBrief(sent));
}

std::string narrateReceipt(const std::string& who, const MoveEvents& events, const Exchange* got) {
  if (got != nullptr && !subscribes(got->command)) return narrateAcquire(who, events, *got);
  const std::string what = got != nullptr
                               ? translated("{} is woken by a message on the channel {}.", who,
                                            printable(got->command.words().back()))
                               : translated("{}'s wait times out, with no message.", who);
  return joinedSentences(
      {what, events.has(EventKind::gaveUp) ? translated("{} gives up.", who) : ""});
}

std::string narrateDelivery(const std::string& who, const MoveEvents& events) {
  const Exchange& late = *events.begin()->exchange();
  return joinedSentences(
      {translated("{}, which was held up, reaches Redis only now.", commandOf(who, late)),
       narrateHoldLoss(events)});
}

/// "A signal is on its way to B and C.", or empty if the move sent none.
std::string narrateSignals(const MoveEvents& events) {
  Names addressees;
  for (const Event& event : events) {
    if (event.kind == EventKind::signalled && event.exchange()->reply.ok() &&
        std::ranges::count(addressees, nameOf(event.worker)) == 0)
      addressees.push_back(nameOf(event.worker));
  }
  if (addressees.size() > 4)
    return translatedPlural("A signal is on its way to {} worker.",
                            "A signal is on its way to {} workers.", std::ssize(addressees));
  return addressees.empty() ? "" : translated("A signal is on its way to {}.", listed(addressees));
}

std::string narrateBareArrival(const std::string& who, const MoveEvents& events) {
  if (const Event* slept = events.find(EventKind::slept);
      slept != nullptr && !events.has(EventKind::entered)) {
    const std::string ms = grouped(slept->as<Millis>().count());
    return slept->phase == Phase::work ? translated("{} arrives, and works for {} ms.", who, ms)
                                       : translated("{} arrives, and sleeps for {} ms.", who, ms);
  }
  return events.has(EventKind::entered)
             ? translated("{} arrives and enters the critical section.", who)
             : translated("{} arrives.", who);
}

std::string narrateStep(const std::string& who, const MoveEvents& events, const JudgeState& before,
                        const LockKind& lock) {
  if (const Event* received = events.find(EventKind::received))
    return narrateReceipt(who, events, received->exchange());
  if (const Event* command = events.find(EventKind::command)) {
    const Exchange& sent = *command->exchange();
    if (command->phase == Phase::acquire) return narrateAcquire(who, events, sent);
    if (command->phase == Phase::renew)
      return lock.program ? narrateBackground(who, sent) : narrateRenewal(who, sent);
    if (command->phase == Phase::release) return narrateRelease(who, events, sent, before);
    const bool walkedIn = events.has(EventKind::arrived) && events.has(EventKind::entered);
    return joinedSentences({walkedIn ? translated("{} enters the critical section.", who) : "",
                            narrateWork(who, events, sent)});
  }
  for (const Event& event : events) {
    if (event.isAction()) return asSentence(clauseOf(event.worker, describe(event)));
  }
  if (const Event* waits = events.find(EventKind::awaitsMutex)) {
    const WorkerId holder = before.mutexHolder(waits->as<Host>().number);
    if (holder != WorkerId::nobody) {
      return translated("{} arrives and waits: {} holds its host's mutex.", who, nameOf(holder));
    }
  }
  if (const Event* noted = events.find(EventKind::noted))
    return asSentence(notesOf(noted->worker, events));
  return narrateBareArrival(who, events);
}

Names expiriesIn(const MoveEvents& events, const JudgeState& before) {
  Names leases;
  Names keys;
  for (const Event& event : events) {
    if (event.kind != EventKind::keyExpired || describe(event).empty()) continue;
    const WorkerId owner = before.ownerOf(event);
    if (owner == WorkerId::nobody) {
      keys.push_back(describe(event));
    } else if (std::ranges::count(leases, translated("{}'s lock has expired", nameOf(owner))) ==
               0) {
      leases.push_back(translated("{}'s lock has expired", nameOf(owner)));
    }
  }
  if (leases.size() > 2)
    leases = {translatedPlural("{} lock has expired", "{} locks have expired", std::ssize(leases))};
  if (keys.size() > 1)
    keys = {translatedPlural("{} key has expired", "{} keys have expired", std::ssize(keys))};
  leases.insert(leases.end(), keys.begin(), keys.end());
  return leases;
}

std::string narrateAdvance(const MoveEvents& events, const JudgeState& before) {
  Names happenings = expiriesIn(events, before);
  Names woken;
  for (const Event& event : events) {
    if (event.kind == EventKind::logged || event.kind == EventKind::signalled) continue;
    if (event.task != TaskId::main) {
      happenings.push_back(translated("{}'s watchdog is due", nameOf(event.worker)));
    } else if (event.worker != WorkerId::nobody &&
               (woken.empty() || woken.back() != nameOf(event.worker))) {
      woken.push_back(nameOf(event.worker));
    }
  }
  const std::string noted =
      woken.size() == 1 ? notesOf(workerNamed(woken[0]).value_or(WorkerId::nobody), events) : "";
  if (!noted.empty()) {
    happenings.push_back(noted);
  } else if (woken.size() > 4) {
    happenings.push_back(translatedPlural("{} worker wakes", "{} workers wake", std::ssize(woken)));
  } else if (!woken.empty()) {
    happenings.push_back(woken.size() == 1 ? translated("{} wakes", woken.front())
                                           : translated("{} wake", listed(woken)));
  }
  const std::string time = timeText(events.begin()->at);
  if (happenings.empty()) return translated("The clock moves on to {}.", time);
  return translated("The clock moves on to {}: {}.", time, joinedClauses(happenings));
}

}  // namespace

std::string narrate(const Run& run, std::size_t move, const JudgeState& before) {
  const MoveEvents events(run, move);
  const Move& played = run.moves[move].move;
  const std::string who = nameOf(played.worker);
  if (played.isServerFault()) return narrateFault(events, before);
  switch (played.kind) {
    case MoveKind::step:
    case MoveKind::loseReply:
    case MoveKind::holdUp:
    case MoveKind::arrive:
      return joinedSentences(
          {narrateStep(who, events, before, *run.settings.lock), narrateSignals(events)});
    case MoveKind::deliver:
      return joinedSentences({narrateDelivery(who, events), narrateSignals(events)});
    case MoveKind::advance:
      return narrateAdvance(events, before);
    case MoveKind::end:
      return translated("The run is over.");
    default:
      return asSentence(clauseOf(played.worker, describe(*events.begin())));
  }
}

std::string totalsSentence(const Run& run) {
  const Workload& workload = *run.settings.workload;
  const Totals& totals = run.scene.totals;
  Names parts;
  if (workload.version.usesLock)
    parts.push_back(translatedPlural("The critical section was entered {} time",
                                     "The critical section was entered {} times", totals.won));
  if (totals.gaveUp > 0)
    parts.push_back(translatedPlural("{} request gave up", "{} requests gave up", totals.gaveUp));
  if (totals.refused > 0)
    parts.push_back(
        translatedPlural("{} write was refused", "{} writes were refused", totals.refused));
  if (totals.failed > 0)
    parts.push_back(
        translatedPlural("{} request hit an error", "{} requests hit an error", totals.failed));
  if (totals.crashed > 0)
    parts.push_back(translatedPlural("{} worker crashed", "{} workers crashed", totals.crashed));
  return joinedSentences(
      {workload.account(run.settings, run.scene.factCounts),
       parts.empty() ? "" : asSentence(joined(parts, translatedIn("between clauses", "; ")))});
}

std::string verdictSentence(const Run& run) {
  const InvariantSet broken = violatedIn(run.statuses());
  if (broken.any()) return translated("Broken in this run: {}.", listed(namesOf(broken)));
  return run.verdict() == Verdict::holds ? translated("Every invariant held in this run.")
                                         : translated("No verdict.");
}

}  // namespace locklab
