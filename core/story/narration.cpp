#include "story/narration.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "code/workload.hpp"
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

std::string answered(const std::string& who, const Exchange& exchange) {
  const std::string command = fmt::format(
      "{}'s {}{}", who, exchange.command.is("EVAL") ? "script" : printable(exchange.command.verb()),
      exchange.oneOfSeveral ? " on " + nameOf(exchange.server) : "");
  if (exchange.replyLost) return command + " is run, but its reply is lost";
  if (exchange.reply.kind == Reply::Kind::silence) return command + " gets no reply";
  const std::string reply = printable(exchange.reply.asText());
  // An error's first word names it, and the rest stands under the headline.
  return command + " returns " +
         (exchange.reply.isError() ? reply.substr(0, reply.find(' ')) : shortened(reply, 160));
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
  constexpr std::array verbs{"deletes", "overwrites", "shortens"};
  return fmt::format("{} {} {}'s lock.", nameOf(taken->worker), nameIn(verbs, loss.how),
                     nameOf(loss.owner));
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
                                                 : nameOf(owner) + "'s key is gone");
    if (isNew && fault.as<Move>().kind != MoveKind::jump && event.key().name == lockKeyName)
      losses.emplace_back("an old lock is back");
  }
  if (losses.size() > 2) losses = {counted(std::ssize(losses), "key") + " are gone"};
  const std::string what = fault.worker == WorkerId::nobody
                               ? capitalized(describe(fault))
                               : nameOf(fault.worker) + " " + describe(fault);
  return what + (losses.empty() ? "" : ": ") + listed(losses) + ".";
}

std::string narrateAcquire(const std::string& who, const MoveEvents& events, const Exchange& sent) {
  if (events.has(EventKind::entered)) {
    return answered(who, sent) +
           (sent.oneOfSeveral ? ". It has a majority, and so the lock." : ": it has the lock.");
  }
  if (events.has(EventKind::won)) return answered(who, sent) + ": it has the lock once more.";
  if (events.has(EventKind::gaveUp)) return answered(who, sent) + ": it gives up.";
  if (const Event* slept = events.find(EventKind::slept)) {
    return fmt::format("{}: it will try again in {} ms.", answered(who, sent),
                       slept->as<Millis>().count());
  }
  return answered(who, sent) + ".";
}

/// "A lowers the stock to 1 and hands buyer 1 a ticket.", or empty if it noted nothing.
std::string notesOf(WorkerId worker, const MoveEvents& events) {
  Names phrases;
  for (const Event& event : events) {
    if (event.kind == EventKind::noted && event.worker == worker)
      phrases.push_back(phraseOf(event.as<Note>()));
  }
  return phrases.empty() ? "" : fmt::format("{} {}.", nameOf(worker), joined(phrases, ", and "));
}

std::string narrateWork(const std::string& who, const MoveEvents& events, const Exchange& sent) {
  if (events.has(EventKind::refused)) {
    return fmt::format("The store refuses {}'s write: it has seen a higher fencing token.", who);
  }
  if (const Event* noted = events.find(EventKind::noted)) return notesOf(noted->worker, events);
  if (sent.label != "read") return answered(who, sent) + ".";
  const Event* slept = events.find(EventKind::slept);
  return fmt::format(
      "{} reads {} from the counter{}.", who, grouped(sent.reply.number()),
      slept != nullptr ? fmt::format(" and works for {} ms", slept->as<Millis>().count()) : "");
}

std::string narrateRelease(const std::string& who, const MoveEvents& events, const Exchange& sent,
                           const JudgeState& before) {
  if (std::string loss = narrateHoldLoss(events); !loss.empty()) return loss;
  for (const Event& event : events) {
    if (event.kind != EventKind::keyRemoved) continue;
    const WorkerId owner = before.ownerOf(event);
    if (owner == event.worker && sent.replyLost) break;
    if (owner == event.worker)
      return who + (sent.oneOfSeveral ? " deletes its key on " + nameOf(sent.server) + "."
                                      : " deletes its own lock.");
  }
  const bool last = std::ranges::any_of(events, [](const Event& event) {
    return event.kind == EventKind::finished || event.phase != Phase::release;
  });
  const bool nothing = last && !sent.replyLost && !sent.oneOfSeveral &&
                       !events.has(EventKind::keyRemoved) && !events.has(EventKind::keyChanged);
  return answered(who, sent) + (nothing ? ": it deletes nothing." : ".");
}

std::string narrateRenewal(const std::string& who, const Exchange& sent) {
  if (sent.reply.failed() || sent.replyLost)
    return who + "'s watchdog gets no answer, and will try again.";
  return who + (sent.reply.ok()
                    ? "'s watchdog renews the TTL."
                    : "'s watchdog finds that the lock is no longer its own, and stops.");
}

std::string narrateStep(const std::string& who, const MoveEvents& events,
                        const JudgeState& before) {
  if (const Event* command = events.find(EventKind::command)) {
    const Exchange& sent = *command->exchange();
    if (command->phase == Phase::acquire) return narrateAcquire(who, events, sent);
    if (command->phase == Phase::renew) return narrateRenewal(who, sent);
    if (command->phase == Phase::release) return narrateRelease(who, events, sent, before);
    const bool walkedIn = events.has(EventKind::arrived) && events.has(EventKind::entered);
    return (walkedIn ? who + " enters the critical section. " : "") +
           narrateWork(who, events, sent);
  }
  for (const Event& event : events) {
    if (event.isAction()) return fmt::format("{} {}.", who, describe(event));
  }
  if (const Event* waits = events.find(EventKind::awaitsMutex)) {
    const WorkerId holder = before.mutexHolder(waits->as<Host>().number);
    if (holder != WorkerId::nobody) {
      return fmt::format("{} arrives and waits: {} holds its host's mutex.", who, nameOf(holder));
    }
  }
  if (const Event* noted = events.find(EventKind::noted)) return notesOf(noted->worker, events);
  if (const Event* slept = events.find(EventKind::slept);
      slept != nullptr && !events.has(EventKind::entered)) {
    return fmt::format("{} arrives, and {} for {} ms.", who,
                       slept->phase == Phase::work ? "works" : "sleeps",
                       grouped(slept->as<Millis>().count()));
  }
  return who + (events.has(EventKind::entered) ? " arrives and enters the critical section."
                                               : " arrives.");
}

Names expiriesIn(const MoveEvents& events, const JudgeState& before) {
  Names leases;
  Names keys;
  for (const Event& event : events) {
    if (event.kind != EventKind::keyExpired || describe(event).empty()) continue;
    const WorkerId owner = before.ownerOf(event);
    if (owner == WorkerId::nobody) {
      keys.push_back(describe(event));
    } else if (std::ranges::count(leases, nameOf(owner) + "'s lock has expired") == 0) {
      leases.push_back(nameOf(owner) + "'s lock has expired");
    }
  }
  if (leases.size() > 2) leases = {counted(std::ssize(leases), "lock") + " have expired"};
  if (keys.size() > 1) keys = {counted(std::ssize(keys), "key") + " have expired"};
  leases.insert(leases.end(), keys.begin(), keys.end());
  return leases;
}

std::string narrateAdvance(const MoveEvents& events, const JudgeState& before) {
  Names happenings = expiriesIn(events, before);
  Names woken;
  for (const Event& event : events) {
    if (event.task != TaskId::main) {
      happenings.push_back(nameOf(event.worker) + "'s watchdog is due");
    } else if (event.worker != WorkerId::nobody &&
               (woken.empty() || woken.back() != nameOf(event.worker))) {
      woken.push_back(nameOf(event.worker));
    }
  }
  const std::string noted =
      woken.size() == 1 ? notesOf(workerNamed(woken[0]).value_or(WorkerId::nobody), events) : "";
  if (!noted.empty()) {
    happenings.push_back(noted.substr(0, noted.size() - 1));
  } else if (woken.size() > 4) {
    happenings.push_back(counted(std::ssize(woken), "worker") + " wake");
  } else if (!woken.empty()) {
    happenings.push_back(listed(woken) + (woken.size() == 1 ? " wakes" : " wake"));
  }
  return fmt::format("The clock moves on to {}{}{}.", timeText(events.begin()->at),
                     happenings.empty() ? "" : ": ", joined(happenings, ", and "));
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
    case MoveKind::arrive:
      return narrateStep(who, events, before);
    case MoveKind::advance:
      return narrateAdvance(events, before);
    case MoveKind::end:
      return "The run is over.";
    default:
      return fmt::format("{} {}.", who, describe(*events.begin()));
  }
}

std::string totalsSentence(const Run& run) {
  const Workload& workload = *run.settings.workload;
  const Totals& totals = run.scene.totals;
  Names parts;
  if (workload.version.usesLock)
    parts.push_back("The critical section was entered " + counted(totals.won, "time"));
  const auto add = [&](std::int64_t count, const char* one, const char* many) {
    if (count > 0) parts.push_back(counted(count, one, many));
  };
  add(totals.gaveUp, "request gave up", "requests gave up");
  add(totals.refused, "write was refused", "writes were refused");
  add(totals.failed, "request hit an error", "requests hit an error");
  add(totals.crashed, "worker crashed", "workers crashed");
  return workload.account(run.settings, run.scene.factCounts) +
         (parts.empty() ? "" : " " + joined(parts, "; ") + ".");
}

std::string verdictSentence(const Run& run) {
  const InvariantSet broken = violatedIn(run.statuses());
  if (broken.any()) return "Broken in this run: " + listed(namesOf(broken)) + ".";
  return run.verdict() == Verdict::holds ? "Every invariant held in this run." : "No verdict.";
}

}  // namespace locklab
