#include "model/signals.hpp"

#include "redis/signal_commands.hpp"

namespace locklab {
namespace {

using Item = Signals::Item;

bool isMessageFor(const Item& item, WorkerId worker) {
  return item.worker == worker && subscribes(item.exchange.command);
}

bool isPopOf(const Item& item, WorkerId worker, TaskId task) {
  return item.worker == worker && item.task == task && !subscribes(item.exchange.command);
}

template <class Fits>
const Item* firstOf(const std::vector<Item>& items, const Fits& fits) {
  const auto found = std::ranges::find_if(items, fits);
  return found == items.end() ? nullptr : &*found;
}

void erase(std::vector<Item>& items, const Item* item) {
  if (item != nullptr) items.erase(items.begin() + (item - items.data()));
}

Item itemOf(const Event& event) {
  return {event.worker, event.task, event.phase, *event.exchange()};
}

void append(std::vector<Item>& items, const Event& event) {
  items.insert(std::ranges::upper_bound(items, event.worker, {}, &Item::worker), itemOf(event));
}

void applyCommand(Signals& inTransit, const Event& event) {
  const Exchange& sent = *event.exchange();
  if (sent.pending == Exchange::Pending::blocked) inTransit.pops.push_back(itemOf(event));
  if (sent.pending == Exchange::Pending::heldUp) append(inTransit.heldUp, event);
  if (inTransit.inbound.empty() || !unsubscribes(sent.command)) return;
  // They come before the confirmation, and a client that waits for that has no more use for them.
  std::erase_if(inTransit.inbound, [&](const Item& item) {
    return item.worker == event.worker && item.exchange.server == sent.server &&
           item.exchange.command == subscriptionNamedBy(sent.command);
  });
}

void followReleases(Signals& inTransit, const Event& event) {
  const Exchange* sent = event.exchange();
  if (event.kind == EventKind::crashed || event.kind == EventKind::fault ||
      (sent != nullptr && sent->replyLost) ||
      (event.kind == EventKind::command && sent->reply.kind == Reply::Kind::silence))
    inTransit.followsReleases = false;
  const bool ofLock = event.isAboutKey() && holdsLocks(event.keyServer());
  const auto* probe = event.find<Probe>();
  if (!inTransit.followsReleases || (ofLock && event.kind == EventKind::keyExpired) ||
      (probe != nullptr && probe->when == Probe::When::whileWaiting)) {
    inTransit.releasing.clear();
    inTransit.released.clear();
  } else if (ofLock && event.phase == Phase::release) {
    if (std::ranges::count(inTransit.releasing, event.worker) == 0)
      inTransit.releasing.push_back(event.worker);
  } else if (event.kind == EventKind::released &&
             std::erase(inTransit.releasing, event.worker) > 0) {
    inTransit.released.insert(event.as<LockName>().text);
  } else if (event.kind == EventKind::entered && event.as<LockName>().permits == 1) {
    inTransit.released.erase(event.as<LockName>().text);
  }
}

}  // namespace

void Signals::apply(const Event& event) {
  if (followsReleases) followReleases(*this, event);
  const WorkerId worker = event.worker;
  switch (event.kind) {
    case EventKind::command:
      applyCommand(*this, event);
      break;
    case EventKind::signalled:
      if (!subscribes(event.exchange()->command)) erase(pops, popOf(worker, event.task));
      append(inbound, event);
      break;
    case EventKind::received:
      if (const Exchange* got = event.exchange())
        erase(inbound,
              subscribes(got->command) ? nextMessageFor(worker) : answerFor(worker, event.task));
      break;
    case EventKind::ranLate:
      erase(heldUp, oldestHeldUpOf(worker));
      break;
    // The task no longer waits in its pop, if it did.
    case EventKind::poised:
    case EventKind::taskSlept:
    case EventKind::taskEnded:
      erase(pops, popOf(worker, event.task));
      erase(inbound, answerFor(worker, event.task));
      break;
    case EventKind::finished:
    case EventKind::crashed:
      for (auto* items : {&pops, &inbound})
        std::erase_if(*items, [&](const Item& item) { return item.worker == worker; });
      break;
    default:
      break;
  }
}

const Item* Signals::popOf(WorkerId worker, TaskId task) const {
  return firstOf(pops, [&](const Item& item) { return isPopOf(item, worker, task); });
}

const Item* Signals::answerFor(WorkerId worker, TaskId task) const {
  return firstOf(inbound, [&](const Item& item) { return isPopOf(item, worker, task); });
}

const Item* Signals::nextMessageFor(WorkerId worker) const {
  return firstOf(inbound, [&](const Item& item) { return isMessageFor(item, worker); });
}

const Item* Signals::oldestHeldUpOf(WorkerId worker) const {
  return firstOf(heldUp, [&](const Item& item) { return item.worker == worker; });
}

std::size_t Signals::messagesFor(WorkerId worker) const {
  return std::ranges::count_if(inbound,
                               [&](const Item& item) { return isMessageFor(item, worker); });
}

void IdleWaiters::add(WorkerId worker, const WorkerStatus& status) {
  if (status.lockInUse.empty()) return;
  WorkerId& first = firsts_.try_emplace(status.lockInUse, worker).first->second;
  if (!status.awaitsSignal()) first = WorkerId::nobody;
}

std::map<std::string, WorkerId> IdleWaiters::byLock() const {
  std::map<std::string, WorkerId> idle = firsts_;
  std::erase_if(idle, [](const auto& lock) { return lock.second == WorkerId::nobody; });
  return idle;
}

}  // namespace locklab
