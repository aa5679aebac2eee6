#include "story/wording.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "code/lock.hpp"
#include "code/workload.hpp"

namespace locklab {
namespace {

std::string replyText(const Reply& reply) {
  const std::string text = printable(reply.asText());
  return text.empty() ? "(empty)" : text;
}

std::string describeFault(const Move& fault) {
  const auto ms = fault.duration.count();
  return fmt::format(fmt::runtime(traitsOf(fault.kind).effect), nameOf(fault.server),
                     ms > 0 ? ", without the last second of its file" : "",
                     fmt::format("{} ms {}", grouped(std::abs(ms)), ms < 0 ? "back" : "ahead"));
}

/// "the key 'lock'", with its server where there are several.
std::string keyPhrase(const Event& event) {
  return fmt::format("the key '{}'{}", printable(event.key().name),
                     event.keyServer() > ServerId::store ? " on " + nameOf(event.keyServer()) : "");
}

std::string describeNode(const KeyState& node) {
  return fmt::format("{} is {}{}", printable(node.name), printable(node.type),
                     node.items.empty() ? "" : ": " + printable(joined(node.items, "; ")));
}

std::string describeProbe(const Probe& probe) {
  if (probe.when == Probe::When::atRest)
    return "nobody uses the lock, but a fresh worker cannot acquire";
  if (probe.when == Probe::When::whileTrying)
    return "a fresh worker that keeps trying never acquires";
  // The lab starts every stopped server before it asks, which the run itself does not show.
  return fmt::format("with the servers up and every TTL over, a fresh worker {} acquire",
                     probe.admitted ? "can" : "cannot");
}

std::string whyWaiting(WorkerId worker, const Scene& scene) {
  const WorkerView& view = scene[worker];
  if (view.status.stalled) {
    return view.resumesAt ? "stalled until " + timeText(*view.resumesAt) : "stalled until resumed";
  }
  if (view.activity() == Activity::lingering)
    return "it renews at " + timeText(view.tasks.back().wakesAt);
  if (view.activity() == Activity::sleeping) {
    if (view.phase() == Phase::acquire) return "tries again at " + timeText(view.front().wakesAt);
    return (view.phase() == Phase::work ? "works until " : "sleeps until ") +
           timeText(view.front().wakesAt);
  }
  if (const WorkerId blocker = scene.blockerOf(worker); blocker != WorkerId::nobody) {
    return nameOf(blocker) + " holds its host's mutex";
  }
  if (!view.front().next) return "ready";
  return "next: " + printable(view.front().next->name()) +
         (view.front().next->oneOfSeveral ? " on " + nameOf(view.front().next->server) : "");
}

StateWords endState(const WorkerView& view) {
  const Totals& totals = view.totals;
  if (view.activity() == Activity::crashed) return {"crashed", "it will release nothing"};
  if (view.lastNote.fact() != nullptr && totals.gaveUp + totals.failed == 0)
    return {"finished", describe(view.lastNote)};
  if (view.lastNote.fact() != nullptr && totals.won > 0)
    return {"finished", counted(totals.writes, "request") + " answered"};
  if (totals.gaveUp == 0 && totals.won == 0)
    return {totals.failed > 0 ? "failed" : "finished",
            totals.failed > 0 ? "an error ended its work" : "it had nothing to do"};
  const std::string writes = counted(totals.writes, "write") + " acknowledged";
  if (totals.won == 0) return {"gave up", "it never acquired the lock"};
  if (totals.refused > 0 && totals.writes == 0) return {"refused", "told that its write failed"};
  if (totals.failed > 0 && totals.writes == 0) return {"failed", "an error ended its work"};
  return {"finished", writes};
}

}  // namespace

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
  return shortened(replyText(exchange.reply), 300) +
         (exchange.replyLost ? ", but the reply is lost" : "");
}

std::string describeInBrief(const Exchange& exchange) {
  return fmt::format("{}{} → {}", exchange.oneOfSeveral ? nameOf(exchange.server) + ": " : "",
                     commandInBrief(exchange), replyInBrief(exchange));
}

std::string describeInFull(const Exchange& exchange) {
  return fmt::format("{} → {}", exchange.command.text(), replyText(exchange.reply));
}

std::string phraseOf(const Note& note) {
  return fmt::format(fmt::runtime(note.fact->phrase), fmt::arg("id", note.id),
                     fmt::arg("n", grouped(note.amount)));
}

std::string describe(const Event& event) {
  switch (event.kind) {
    case EventKind::command:
      return describeInBrief(*event.exchange());
    case EventKind::arrived:
      return "arrives";
    case EventKind::awaitsMutex:
      return fmt::format("asks for the mutex of host {}", event.as<Host>().number + 1);
    case EventKind::mutexLocked:
      return fmt::format("locks the mutex of host {}", event.as<Host>().number + 1);
    case EventKind::mutexUnlocked:
      return fmt::format("unlocks the mutex of host {}", event.as<Host>().number + 1);
    case EventKind::entered:
      return "enters the critical section";
    case EventKind::noted:
      return event.fact()->repeatsCommand ? "" : phraseOf(event.as<Note>());
    case EventKind::refused:
      return "is refused by the store";
    case EventKind::gaveUp:
      return "gives up";
    case EventKind::stalled:
      return event.as<Millis>() > Millis{}
                 ? fmt::format("stalls for {} ms", event.as<Millis>().count())
                 : "stalls";
    case EventKind::resumed:
      return "resumes";
    case EventKind::crashed:
      return "crashes";
    case EventKind::failed:
      return "hits an error in its work";
    case EventKind::keyExpired:
      if (event.key().name.starts_with(machineryStem) || event.keyServer() == ServerId::replica)
        return {};
      return keyPhrase(event) + " has expired";
    case EventKind::keyLost:
      return event.keyServer() == ServerId::replica ? "" : keyPhrase(event) + " is lost";
    case EventKind::fault:
      return describeFault(event.as<Move>());
    case EventKind::nodeSeen:
      return describeNode(*event.as<Node>().view);
    case EventKind::clockAdvanced:
      return fmt::format("the clock advances {} ms", grouped(event.as<Millis>().count()));
    case EventKind::probed:
      return describeProbe(event.as<Probe>());
    default:
      return {};
  }
}

std::string tagOf(const Event& action) {
  if (action.exchange() == nullptr)
    return action.kind == EventKind::mutexLocked ? "lock" : "unlock";
  const Exchange& exchange = *action.exchange();
  const auto words = exchange.command.words();
  std::string tag(exchange.name());
  if (exchange.replyLost || exchange.reply.kind == Reply::Kind::silence) return "no reply";
  if (exchange.reply.isError())
    return shortened(printable(split(exchange.reply.text, ' ').front()), 10);
  if (exchange.oneOfSeveral)
    return (exchange.command.is("SET") ? "SET " : "DEL ") +
           nameOf(exchange.server).substr(std::string_view("server ").size());
  if (exchange.label == "read") {
    tag += fmt::format(" {}", exchange.reply.number());
  } else if (exchange.label == "write") {
    tag = exchange.reply.ok() ? fmt::format("write {}", words.back()) : "refused";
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
  if (view.activity() == Activity::absent) return {"not started", "it may arrive at any moment"};
  if (view.ended()) return endState(view);
  std::string state = view.wonThisRound ? "releasing" : "releasing a lock it never got";
  if (view.status.stalled) {
    state = view.inside ? "stalled in the critical section" : "stalled";
  } else if (view.activity() == Activity::lingering) {
    state = "done, but its watchdog runs";
  } else if (view.phase() == Phase::renew) {
    state = "its watchdog is awake";
  } else if (view.inside) {
    state = "in the critical section";
  } else if (view.phase() == Phase::work) {
    state = "serving a request";
  } else if (view.phase() == Phase::idle) {
    state = "idle";
  } else if (view.phase() == Phase::acquire) {
    const bool waits = view.activity() == Activity::sleeping || !scene.isReady(worker);
    state = waits ? "waiting for the lock" : "acquiring";
  }
  return {state, whyWaiting(worker, scene)};
}

Names settingsInBrief(const Settings& settings) {
  const Settings usual;
  Names parts{counted(settings.workers, "worker")};
  const auto add = [&](bool shown, std::string part) {
    if (shown) parts.push_back(std::move(part));
  };
  const auto lasting = [](std::string_view what, Millis time) {
    return fmt::format("{} {} ms", what, grouped(time.count()));
  };
  const Workload& workload = *settings.workload;
  const bool locks = workload.version.usesLock;
  add(locks && (settings.lock->traits.usesHost || settings.hosts != usual.hosts),
      counted(settings.hosts, "host"));
  add(settings.rounds > 1, counted(settings.rounds, "round"));
  add(incrementsOf(settings) > 1, counted(settings.increments, "increment"));
  for (const Parameter* parameter : workload.parameters()) {
    const std::string_view name = parameter->name;
    parts.push_back(name.ends_with("-ms")
                        ? lasting(name.substr(0, name.size() - 3), Millis{settings[*parameter]})
                        : fmt::format("{} {}", name, grouped(settings[*parameter])));
  }
  add(locks, lasting("lease", settings.lease));
  add(true, lasting("work", settings.work));
  add(locks && !workload.family.triesOnce, lasting("retry", settings.retry));
  add(locks && !workload.family.triesOnce, lasting("wait", settings.wait));
  add(locks && settings.unlock != usual.unlock,
      std::string("unlock ") + nameIn(unlockNames, settings.unlock));
  add(settings.topology != usual.topology,
      std::string("topology ") + nameIn(topologyNames, settings.topology));
  add(settings.persistence != usual.persistence,
      std::string("persistence ") + nameIn(persistenceNames, settings.persistence));
  add(settings.eviction != usual.eviction, nameIn(evictionNames, settings.eviction));
  add(settings.hashTag != usual.hashTag, "a hash tag");
  add(workload.family.countsUp && settings.redos > 0, counted(settings.redos, "redo"));
  add(settings.stallRate > 0,
      fmt::format("{}% stalls of {} ms", settings.stallRate, settings.stall.count()));
  add(settings.crashRate > 0, fmt::format("{}% crashes", settings.crashRate));
  add(settings.errorRate > 0, fmt::format("{}% errors", settings.errorRate));
  for (const Fault& fault : settings.faults) parts.push_back(fault.text);
  return parts;
}

std::string summaryOf(const Settings& settings) {
  return joined(settingsInBrief(settings), " · ");
}

}  // namespace locklab
