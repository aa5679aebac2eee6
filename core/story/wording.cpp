#include "story/wording.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/sentences.hpp"
#include "code/lock.hpp"
#include "code/workload.hpp"
#include "redis/signal_commands.hpp"
#include "workloads/skew.hpp"

namespace locklab {
namespace {

std::string replyText(const Reply& reply) {
  const std::string text = printable(reply.asText());
  return text.empty() ? translated("(empty)") : text;
}

std::string describeFault(const Move& fault) {
  const auto ms = fault.duration.count();
  return fmt::format(
      fmt::runtime(translation(traitsOf(fault.kind).effect)), serverText(fault.server),
      ms > 0 ? translated(", without the last second of its file") : "",
      ms < 0 ? translated("{} ms back", grouped(-ms)) : translated("{} ms ahead", grouped(ms)));
}

std::string describeExpiry(const Event& event) {
  const std::string name = printable(event.key().name);
  if (event.keyServer() <= ServerId::store) return translated("the key '{}' has expired", name);
  return translated("the key '{}' on {} has expired", name, serverText(event.keyServer()));
}

std::string describeLoss(const Event& event) {
  const std::string name = printable(event.key().name);
  if (event.keyServer() <= ServerId::store) return translated("the key '{}' is lost", name);
  return translated("the key '{}' on {} is lost", name, serverText(event.keyServer()));
}

std::string describeNode(const KeyState& node) {
  const std::string name = nodeText(node.name);
  if (node.items.empty()) return translated("{} is {}", name, nodeText(node.type));
  Names details;
  for (const std::string& item : node.items) details.push_back(nodeText(item));
  return translated("{} is {}: {}", name, nodeText(node.type),
                    joined(details, translatedIn("between clauses", "; ")));
}

std::string describeProbe(const Probe& probe) {
  if (probe.ofSemaphore) return translated("fresh workers cannot take all of the permits");
  if (probe.when == Probe::When::atRest)
    return translated("nobody uses the lock, but a fresh worker cannot acquire");
  if (probe.when == Probe::When::whileTrying)
    return translated("a fresh worker that keeps trying never acquires");
  if (probe.when == Probe::When::whileWaiting)
    return translated("the lock is free, but no signal is on its way to a waiter");
  // The lab starts every stopped server before it asks, which the run itself does not show.
  return probe.admitted
             ? translated("with the servers up and every TTL over, a fresh worker can acquire")
             : translated("with the servers up and every TTL over, a fresh worker cannot acquire");
}

std::string describeWait(const Event& blocked) {
  const auto* limit = blocked.find<Millis>();
  return limit != nullptr ? translated("waits for a signal, at most {} ms", grouped(limit->count()))
                          : translated("waits for a signal, with no timeout");
}

std::string describeReceipt(const Exchange* got) {
  if (got == nullptr) return translated("its wait times out");
  if (!subscribes(got->command)) return describeInBrief(*got);
  return translated("gets a message on {}", shortened(printable(got->command.words().back()), 200));
}

std::string whyWaiting(WorkerId worker, const Scene& scene) {
  const WorkerView& view = scene[worker];
  if (view.status.stalled) {
    return view.resumesAt ? translated("stalled until {}", timeText(*view.resumesAt))
                          : translated("stalled until resumed");
  }
  if (view.activity() == Activity::lingering)
    return translated("it renews at {}", timeText(view.tasks.back().wakesAt));
  if (view.activity() == Activity::sleeping) {
    const std::string time = timeText(view.front().wakesAt);
    if (view.phase() == Phase::acquire) return translated("tries again at {}", time);
    return view.phase() == Phase::work ? translated("works until {}", time)
                                       : translated("sleeps until {}", time);
  }
  if (view.activity() == Activity::blocked) {
    const auto until = view.wakesAt(TaskId::main);
    return until ? translated("waits for a signal until {}", timeText(*until))
                 : translated("waits for a signal, with no timeout");
  }
  if (view.status.tasks[indexOf(view.status.frontTask())].receives)
    return translated("next: its wait ends");
  if (const WorkerId blocker = scene.blockerOf(worker); blocker != WorkerId::nobody) {
    return translated("{} holds its host's mutex", nameOf(blocker));
  }
  const auto& next = view.front().next;
  if (!next) return translated("ready");
  // Any other label is a script's name.
  const bool ofStore = next->label == "read" || next->label == "write";
  const std::string name = ofStore ? translation(next->label) : printable(next->name());
  if (!next->oneOfSeveral) return translated("next: {}", name);
  return translated("next: {} on {}", name, serverText(next->server));
}

/// "ttl 400 ms". Its name in files reads as English, so other languages get its title.
std::string parameterInBrief(const Parameter& parameter, int value) {
  if (const std::string title = translation(parameter.title); title != parameter.title)
    return fmt::format("{} {}", title, grouped(value));
  const std::string_view name = parameter.name;
  if (!name.ends_with("-ms")) return fmt::format("{} {}", name, grouped(value));
  return fmt::format("{} {} ms", name.substr(0, name.size() - 3), grouped(value));
}

StateWords endState(const WorkerView& view) {
  const Totals& totals = view.totals;
  if (view.activity() == Activity::crashed)
    return {translated("crashed"), translated("it will release nothing")};
  if (view.lastNote.fact() != nullptr && totals.gaveUp + totals.failed == 0)
    return {translated("finished"), describe(view.lastNote)};
  if (view.lastNote.fact() != nullptr && totals.won > 0)
    return {translated("finished"),
            translatedPlural("{} request answered", "{} requests answered", totals.writes)};
  if (totals.gaveUp == 0 && totals.won == 0)
    return {totals.failed > 0 ? translated("failed") : translated("finished"),
            totals.failed > 0 ? translated("an error ended its work")
                              : translated("it had nothing to do")};
  const std::string writes =
      translatedPlural("{} write acknowledged", "{} writes acknowledged", totals.writes);
  if (totals.won == 0) return {translated("gave up"), translated("it never acquired the lock")};
  if (totals.refused > 0 && totals.writes == 0)
    return {translated("refused"), translated("told that its write failed")};
  if (totals.failed > 0 && totals.writes == 0)
    return {translated("failed"), translated("an error ended its work")};
  return {translated("finished"), writes};
}

}  // namespace

std::string statusText(Status status) {
  constexpr std::array words{translatable("holds"), translatable("violated"),
                             translatable("unknown"), translatable("unjudged")};
  return translation(words.at(static_cast<std::size_t>(status)));
}

std::string verdictText(Verdict verdict) {
  if (verdict == Verdict::inconclusive) return translated("inconclusive");
  return statusText(verdict == Verdict::holds ? Status::holds : Status::violated);
}

std::string modeText(Mode mode) {
  return mode == Mode::live ? translatedIn("a mode", "live") : translatedIn("a mode", "step");
}

std::string nodeText(std::string_view stored) {
  constexpr std::array forms{
      translatable("node {}"),  translatable("of node {}"), translatable("points to node {}"),
      translatable("{} slots"), translatable("primary"),    translatable("replica"),
      translatable("sentinel"), translatable("down"),       translatable("no link")};
  const std::size_t first = std::min(stored.find_first_of("0123456789"), stored.size());
  const std::string_view number =
      stored.substr(first, stored.find_first_not_of("0123456789,", first) - first);
  for (const char* form : forms) {
    if (fmt::format(fmt::runtime(form), number) == stored) return translated(form, number);
  }
  return printable(stored);
}

std::string timeText(Instant instant) {
  if (instant == wholeMillis(instant)) return grouped(wholeMillis(instant).count()) + " ms";
  return fmt::format("{:.3f} ms", fractionalMillis(instant));
}

std::string commandInBrief(const Exchange& exchange) {
  const bool named = exchange.command.runsScript() && !exchange.label.empty();
  std::string command = exchange.command.brief();
  if (named)
    command.replace(command.find("…"), std::string_view("…").size(),
                    "‹" + printable(exchange.label) + "›");
  // The database's script names every slot, which says nothing.
  if (named && command.find(machineryStem) != std::string::npos)
    command.erase(command.find("›") + std::string_view("›").size());
  return shortened(command, 200);
}

std::string replyInBrief(const Exchange& exchange) {
  if (exchange.pending == Exchange::Pending::blocked) return translated("blocks");
  if (exchange.pending == Exchange::Pending::heldUp) return translated("no reply: it is held up");
  const std::string reply = shortened(replyText(exchange.reply), 300);
  return exchange.replyLost ? translated("{}, but the reply is lost", reply) : reply;
}

std::string describeInBrief(const Exchange& exchange) {
  return fmt::format("{}{} → {}", exchange.oneOfSeveral ? serverText(exchange.server) + ": " : "",
                     commandInBrief(exchange), replyInBrief(exchange));
}

std::string describeInFull(const Exchange& exchange) {
  return fmt::format("{} → {}", exchange.command.text(),
                     exchange.pending == Exchange::Pending::no ? replyText(exchange.reply)
                                                               : replyInBrief(exchange));
}

std::string phraseOf(const Note& note) {
  return fmt::format(fmt::runtime(translation(note.fact->phrase)), fmt::arg("id", note.id),
                     fmt::arg("n", grouped(note.amount)));
}

std::string describe(const Event& event) {
  switch (event.kind) {
    case EventKind::command:
      return describeInBrief(*event.exchange());
    case EventKind::ranLate:
      return translated("arrives late: {}", describeInBrief(*event.exchange()));
    case EventKind::blocked:
      return event.task == TaskId::main ? describeWait(event) : "";
    case EventKind::received:
      return describeReceipt(event.exchange());
    case EventKind::arrived:
      return translated("arrives");
    case EventKind::awaitsMutex:
      return translated("asks for the mutex of host {}", event.as<Host>().number + 1);
    case EventKind::mutexLocked:
      return translated("locks the mutex of host {}", event.as<Host>().number + 1);
    case EventKind::mutexUnlocked:
      return translated("unlocks the mutex of host {}", event.as<Host>().number + 1);
    case EventKind::entered:
      return translated("enters the critical section");
    case EventKind::noted:
      return event.fact()->repeatsCommand ? "" : phraseOf(event.as<Note>());
    case EventKind::refused:
      return translated("is refused by the store");
    case EventKind::gaveUp:
      return translated("gives up");
    case EventKind::stalled:
      return event.as<Millis>() > Millis{}
                 ? translated("stalls for {} ms", event.as<Millis>().count())
                 : translatedIn("what a worker does", "stalls");
    case EventKind::resumed:
      return translated("resumes");
    case EventKind::crashed:
      return translatedIn("what a worker does", "crashes");
    case EventKind::failed:
      return translated("hits an error in its work");
    case EventKind::keyExpired:
      if (event.key().name.starts_with(machineryStem) || event.keyServer() == ServerId::replica)
        return {};
      return describeExpiry(event);
    case EventKind::keyLost:
      return event.keyServer() == ServerId::replica ? "" : describeLoss(event);
    case EventKind::fault:
      return describeFault(event.as<Move>());
    case EventKind::nodeSeen:
      return describeNode(*event.as<Node>().view);
    case EventKind::clockAdvanced:
      return translated("the clock advances {} ms", grouped(event.as<Millis>().count()));
    case EventKind::probed:
      return describeProbe(event.as<Probe>());
    default:
      return {};
  }
}

std::string tagOf(const Event& action) {
  if (action.exchange() == nullptr)
    return action.kind == EventKind::mutexLocked ? translatedIn("a mark on the timeline", "lock")
                                                 : translatedIn("a mark on the timeline", "unlock");
  const Exchange& exchange = *action.exchange();
  if (action.kind == EventKind::received && subscribes(exchange.command))
    return translatedIn("a mark on the timeline", "message");
  if (action.kind == EventKind::ranLate)
    return shortened(translatedIn("a mark on the timeline", "late {}", printable(exchange.name())),
                     14);
  const auto words = exchange.command.words();
  std::string tag(exchange.name());
  if (exchange.replyLost || exchange.reply.kind == Reply::Kind::silence)
    return translated("no reply");
  if (exchange.reply.isError())
    return shortened(printable(split(exchange.reply.text, ' ').front()), 10);
  if (exchange.oneOfSeveral)
    return (exchange.command.is("SET") ? "SET " : "DEL ") +
           nameOf(exchange.server).substr(std::string_view("server ").size());
  if (exchange.label == "read") {
    tag = translated("read {}", exchange.reply.number());
  } else if (exchange.label == "write") {
    tag = exchange.reply.ok() ? translated("write {}", words.back()) : translated("refused");
  } else if (exchange.command.is("GET") ||
             (action.phase == Phase::work && exchange.reply.kind == Reply::Kind::integer &&
              exchange.label.empty())) {
    tag += " = " + shortened(exchange.reply.asText(), 6);
  } else if (exchange.command.is("SET") && std::ranges::count(words, "NX") > 0) {
    tag += " NX";
  }
  return shortened(printable(tag), 14);
}

StateWords stateOf(WorkerId worker, const Scene& scene) {
  const WorkerView& view = scene[worker];
  if (view.activity() == Activity::absent)
    return {translated("not started"), translated("it may arrive at any moment")};
  if (view.ended()) return endState(view);
  std::string state =
      view.wonThisRound ? translated("releasing") : translated("releasing a lock it never got");
  if (view.status.stalled) {
    state = view.inside ? translated("stalled in the critical section") : translated("stalled");
  } else if (view.activity() == Activity::lingering) {
    state = translated("done, but its watchdog runs");
  } else if (view.phase() == Phase::renew) {
    state = translated("its watchdog is awake");
  } else if (view.inside) {
    state = translated("in the critical section");
  } else if (view.phase() == Phase::work) {
    state = translated("serving a request");
  } else if (view.phase() == Phase::idle) {
    state = translated("idle");
  } else if (view.phase() == Phase::acquire) {
    const bool waits = view.activity() == Activity::sleeping || !scene.isReady(worker);
    state = waits ? translated("waiting for the lock") : translated("acquiring");
  }
  return {state, whyWaiting(worker, scene)};
}

Names settingsInBrief(const Settings& settings) {
  const Settings usual;
  Names parts{translatedPlural("{} worker", "{} workers", settings.workers)};
  const auto add = [&](bool shown, std::string part) {
    if (shown) parts.push_back(std::move(part));
  };
  const Workload& workload = *settings.workload;
  const bool locks = workload.version.usesLock;
  add(locks && settings.permits > 1, translatedPlural("{} permit", "{} permits", settings.permits));
  add(locks && (hostsDiffer(settings) || settings.hosts != usual.hosts),
      translatedPlural("{} host", "{} hosts", settings.hosts));
  add(settings.rounds > 1, translatedPlural("{} round", "{} rounds", settings.rounds));
  add(incrementsOf(settings) > 1,
      translatedPlural("{} increment", "{} increments", settings.increments));
  for (const Parameter* parameter : workload.parameters())
    parts.push_back(parameterInBrief(*parameter, settings[*parameter]));
  add(skewOf(settings) > Millis{} && std::ranges::count(workload.parameters(), &skew) == 0,
      parameterInBrief(skew, settings[skew]));
  add(locks, translated("lease {} ms", grouped(settings.lease.count())));
  add(true, translated("work {} ms", grouped(settings.work.count())));
  add(locks && !workload.family.triesOnce,
      translated("retry {} ms", grouped(settings.retry.count())));
  add(locks && !workload.family.triesOnce,
      translated("wait {} ms", grouped(settings.wait.count())));
  add(locks && settings.unlock != usual.unlock,
      translated("unlock {}", nameIn(unlockNames, settings.unlock)));
  add(settings.topology != usual.topology,
      translated("topology {}", nameIn(topologyNames, settings.topology)));
  add(settings.persistence != usual.persistence,
      translated("persistence {}", nameIn(persistenceNames, settings.persistence)));
  add(settings.eviction != usual.eviction, nameIn(evictionNames, settings.eviction));
  add(settings.hashTag != usual.hashTag, translated("a hash tag"));
  add(workload.family.countsUp && settings.redos > 0,
      translatedPlural("{} redo", "{} redos", settings.redos));
  add(settings.stallRate > 0,
      translated("{}% stalls of {} ms", settings.stallRate, settings.stall.count()));
  add(settings.crashRate > 0, translated("{}% crashes", settings.crashRate));
  add(settings.errorRate > 0, translated("{}% errors", settings.errorRate));
  for (const Fault& fault : settings.faults) parts.push_back(fault.text);
  return parts;
}

std::string summaryOf(const Settings& settings) {
  return joined(settingsInBrief(settings), " · ");
}

}  // namespace locklab
