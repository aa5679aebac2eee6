#pragma once

#include <deque>
#include <vector>

#include "check/state.hpp"

namespace locklab {

/// The states that the search has reached, in that order, each with the one that it came from.
class Visited {
 public:
  using Index = std::uint32_t;

  /// A known state stands for one that differs only by a smaller zone and, with dominance, by
  /// having less left to spend or fewer workers yet to arrive.
  Visited(int seats, bool dominance, ZoneTable& zones)
      : seats_(seats), dominance_(dominance), zones_(&zones) {}

  /// Keeps the state unless it is known. It may stand for those from `firstOfDepth` on.
  void offer(const State& state, Index parent, Index firstOfDepth);
  /// It may stand for any known state. With `mergesZones`, its zone grows to include that of one
  /// which differs in nothing else.
  void offerAtAnyDepth(const State& state, bool mergesZones);

  Index size() const { return static_cast<Index>(entries_.size()); }
  /// Who sits where is not kept.
  State operator[](Index index) const;
  Index parentOf(Index index) const { return entries_[index].parent; }
  /// Another state has come to stand for it, so it need not be explored.
  bool isCovered(Index index) const { return entries_[index].covered; }
  bool isAt(Index index, const State& state) const;
  std::size_t growthBytes() const { return 2 * table_.size() * sizeof(Slot); }

 private:
  static constexpr Index none = UINT32_MAX;
  /// A world and the workers' states, where one that is absent counts as ended.
  using Key = std::array<std::uint32_t, 1 + seatCount>;

  struct Entry {
    Index key = 0;
    Index parent = 0;
    Index next = none;  ///< With the same key.
    ZoneId zone{};
    State::Left left;
    std::uint16_t absent = 0;
    bool covered = false;
  };
  /// Part of the hash is kept, so that growing and most misses never touch a key.
  struct Slot {
    std::uint32_t hash = 0;
    Index key = none;
    Index newest = none;
  };

  Entry split(const State& state, Key& key) const;
  const std::uint32_t* keyAt(Index key) const {
    return &keyBlocks_[key / blockKeys][std::size_t{key % blockKeys} * (seats_ + 1)];
  }
  Slot& slotFor(const Key& key);
  bool standsFor(const Entry& one, const Entry& other) const;
  void keepUnlessKnown(Entry entry, Slot& slot, Index firstOfDepth);
  void grow();

  static constexpr Index blockKeys = 1U << 12U;

  int seats_;
  bool dominance_;
  ZoneTable* zones_;
  std::deque<Entry> entries_;
  Index keyCount_ = 0;
  std::vector<std::vector<std::uint32_t>> keyBlocks_;
  std::vector<Slot> table_{1024};
};

}  // namespace locklab
