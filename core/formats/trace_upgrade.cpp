#include "formats/trace_upgrade.hpp"

#include <nlohmann/json.hpp>

#include "base/errors.hpp"
#include "base/language.hpp"
#include "redis/command_traits.hpp"
#include "workloads/counter.hpp"

namespace locklab {

void respellFromVersion1(Json& event) {
  const std::string kind = event.at("kind");
  const Json amount = event.value("amount", Json(0));
  if (event.value("phase", "") == "renew" && !isAmong(kind, {"stalled", "resumed", "crashed"}))
    event["task"] = 1;
  if (kind == "acknowledged" || kind == "audited") {
    event["kind"] = "noted";
    event["fact"] = (kind == "audited" ? counter::audited : counter::written).name;
    if (kind == "audited") event.erase("worker");
  } else if (kind == "watchdog-set") {
    event.update(
        {{"kind", amount == 0 ? "task-ended" : "task-slept"}, {"task", 1}, {"ms", amount}});
  } else if (kind == "probed") {
    event.update({{"when", "after-timers"}, {"admitted", amount != 0}});
  } else if (kind.starts_with("key-") || kind.starts_with("lock-")) {
    if (!amount.is_number_integer() || amount < 0 || amount >= serverCount)
      throw InputError(translated("amount must be a server's number"));
    event["server"] = traceNameOf(amount.get<ServerId>());
  } else {
    event[kind.find("mutex") == std::string::npos ? "ms" : "host"] =
        kind == "noted" ? Json(0) : amount;
  }
}

void upgradeFromVersion1(Trace& trace) {
  const auto& facts = trace.settings.workload->family.facts;
  JudgeState judgeState;
  for (Event& event : std::exchange(trace.events, {})) {
    std::optional<Event> follows;
    const WorkerId owner =
        event.kind == EventKind::keyRemoved ? judgeState.ownerOf(event) : WorkerId::nobody;
    if (owner != WorkerId::nobody && owner != event.worker) {
      follows = event;
      follows->kind = EventKind::holdTaken;
      follows->payload =
          HoldLoss{.owner = owner, .server = event.keyServer(), .key = event.key().name};
    }
    if (auto* probe = std::get_if<Probe>(&event.payload); probe != nullptr && !probe->admitted)
      probe->holder = judgeState.anyOwner();
    if (event.fact() == &counter::audited)
      follows = {.kind = EventKind::ended, .step = event.step, .at = event.at};
    judgeState.apply(event);
    if (event.fact() != &counter::audited || std::ranges::count(facts, event.fact()) > 0)
      trace.events.push_back(std::move(event));
    if (follows) trace.events.push_back(*std::move(follows));
  }
  // A Step trace is judged anew when it is played, but of a Live run there is only the record.
  if (trace.mode == Mode::live) trace.caveats.unjudged.set(indexOf(InvariantId::noLeftoverLock));
}

}  // namespace locklab
