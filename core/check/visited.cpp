#include "check/visited.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace locklab {

Visited::Entry Visited::split(const State& state, Key& key) const {
  Entry entry{.zone = state.zone, .left = state.left};
  key[0] = state.world;
  for (int seat = 0; seat < seats_; ++seat) {
    const WorkerStateId own = state.seats[seat].state;
    if (own == absentState) entry.absent |= static_cast<std::uint16_t>(seatBit(seat));
    key[1 + seat] = std::max(own, endedState);
  }
  return entry;
}

State Visited::operator[](Index index) const {
  const Entry& entry = entries_[index];
  const std::uint32_t* key = keyAt(entry.key);
  State state{key[0], entry.zone, entry.left};
  for (int seat = 0; seat < seats_; ++seat)
    state.seats[seat] = {(entry.absent & seatBit(seat)) != 0 ? absentState : key[1 + seat],
                         workerAt(seat)};
  return state;
}

bool Visited::isAt(Index index, const State& state) const {
  Key key;
  const Entry entry = split(state, key);
  const Entry& known = entries_[index];
  return std::tie(entry.zone, entry.left, entry.absent) ==
             std::tie(known.zone, known.left, known.absent) &&
         std::equal(key.begin(), key.begin() + seats_ + 1, keyAt(known.key));
}

bool Visited::standsFor(const Entry& one, const Entry& other) const {
  const bool hasEnough = dominance_
                             ? (other.absent & ~one.absent) == 0 && one.left.covers(other.left)
                             : one.absent == other.absent && one.left == other.left;
  return hasEnough && zones_->includes(one.zone, other.zone);
}

void Visited::offer(const State& state, Index parent, Index firstOfDepth) {
  Key key;
  Entry entry = split(state, key);
  entry.parent = parent;
  keepUnlessKnown(entry, slotFor(key), firstOfDepth);
}

void Visited::offerAtAnyDepth(const State& state, bool mergesZones) {
  Key key;
  Entry entry = split(state, key);
  Slot& slot = slotFor(key);
  ZoneId merged = entry.zone;
  for (Index at = slot.newest; mergesZones && at != none; at = entries_[at].next) {
    const Entry& known = entries_[at];
    if (standsFor(known, entry)) return;
    if (known.left == entry.left && known.absent == entry.absent)
      merged = zones_->hullOf(known.zone, merged);
  }
  entry.zone = merged;
  keepUnlessKnown(entry, slot, 0);
}

void Visited::keepUnlessKnown(Entry entry, Slot& slot, Index firstOfDepth) {
  for (Index* link = &slot.newest; *link != none;) {
    Entry& known = entries_[*link];
    if (standsFor(known, entry)) return;
    if (standsFor(entry, known)) {
      known.covered = *link >= firstOfDepth;
      *link = known.next;
    } else {
      link = &known.next;
    }
  }
  entry.key = slot.key;
  entry.next = std::exchange(slot.newest, size());
  entries_.push_back(entry);
  if (keyCount_ > table_.size() / 2) grow();
}

Visited::Slot& Visited::slotFor(const Key& key) {
  const auto* const end = key.begin() + seats_ + 1;
  std::uint64_t mixed = 0;
  for (const auto* word = key.begin(); word != end; ++word)
    mixed = (std::rotl(mixed, 23) ^ *word) * 0x9E3779B97F4A7C15U;
  const auto hash = static_cast<std::uint32_t>(mixed >> 32U);
  const std::size_t mask = table_.size() - 1;
  std::size_t at = hash & mask;
  for (; table_[at].key != none; at = (at + 1) & mask) {
    if (table_[at].hash == hash && std::equal(key.begin(), end, keyAt(table_[at].key)))
      return table_[at];
  }
  if (keyCount_ % blockKeys == 0)
    keyBlocks_.emplace_back().reserve(std::size_t{blockKeys} * (seats_ + 1));
  keyBlocks_.back().insert(keyBlocks_.back().end(), key.begin(), end);
  return table_[at] = {hash, keyCount_++};
}

void Visited::grow() {
  std::vector<Slot> larger(table_.size() * 2);
  const std::size_t mask = larger.size() - 1;
  for (const Slot& slot : table_) {
    if (slot.key == none) continue;
    std::size_t at = slot.hash & mask;
    while (larger[at].key != none) at = (at + 1) & mask;
    larger[at] = slot;
  }
  table_ = std::move(larger);
}

}  // namespace locklab
