#include "judge/ledger.hpp"

#include <algorithm>

namespace locklab {

void Ledger::apply(const Event& event) {
  if (event.isAboutKey() && event.keyServer() != ServerId::lock) return;
  const auto ofWorker = [&](const Hold& hold) { return hold.worker == event.worker; };
  const auto ofKey = [&](const Hold& hold) { return hold.key == event.key->name; };
  const auto own = [&](const std::string& key) {
    std::erase_if(owners, [&](const Hold& hold) { return hold.key == key; });
    owners.push_back({key, event.worker});
  };
  switch (event.kind) {
    case EventKind::entered:
      inside.push_back({event.key->name, event.worker});
      [[fallthrough]];
    case EventKind::won:
      for (const Hold& hold : overwritten) {
        if (ofWorker(hold)) own(hold.key);
      }
      std::erase_if(overwritten, ofWorker);
      break;
    case EventKind::left:
    case EventKind::crashed:
      std::erase_if(inside, ofWorker);
      [[fallthrough]];
    case EventKind::gaveUp:
    case EventKind::slept:
      std::erase_if(overwritten, ofWorker);
      break;
    case EventKind::lockCreated:
      own(event.key->name);
      break;
    case EventKind::lockOverwritten:
      std::erase(overwritten, Hold{event.key->name, event.worker});
      overwritten.push_back({event.key->name, event.worker});
      break;
    case EventKind::keyRemoved:
    case EventKind::keyExpired:
      std::erase_if(owners, ofKey);
      std::erase_if(overwritten, ofKey);
      break;
    case EventKind::mutexLocked:
      mutexHolders.resize(std::max<std::size_t>(mutexHolders.size(), event.amount + 1),
                          WorkerId::nobody);
      mutexHolders[event.amount] = event.worker;
      break;
    case EventKind::mutexUnlocked:
      std::ranges::replace(mutexHolders, event.worker, WorkerId::nobody);
      while (!mutexHolders.empty() && mutexHolders.back() == WorkerId::nobody) {
        mutexHolders.pop_back();
      }
      break;
    case EventKind::acknowledged:
      ++acknowledged;
      [[fallthrough]];
    case EventKind::audited:
      counter = event.amount;
      break;
    default:
      break;
  }
}

WorkerId Ledger::ownerOf(std::string_view key) const {
  const auto found = std::ranges::find(owners, key, &Hold::key);
  return found == owners.end() ? WorkerId::nobody : found->worker;
}

WorkerId Ledger::mutexHolder(int host) const {
  return host < std::ssize(mutexHolders) ? mutexHolders[host] : WorkerId::nobody;
}

WorkerId Ledger::anyMutexHolder() const {
  return mutexHolders.empty() ? WorkerId::nobody : mutexHolders.back();
}

}  // namespace locklab
