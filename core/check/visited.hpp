#pragma once

#include <vector>

#include "check/state.hpp"

namespace locklab {

/// The states that the search has reached, in that order, each with the one that it came from.
class Visited {
 public:
  using Index = std::uint32_t;

  Visited(int workers, bool dominance);

  /// Offers a state, and starts to fetch the memory that `commit` will need for it.
  void offer(const State& state, Index parent);
  /// Keeps the offered states that are not known. With dominance, a known state that differs only
  /// by having more faults left to spend, or more workers yet to arrive, stands for one.
  void commit();

  Index size() const { return size_; }
  /// Who sits where is not kept.
  State operator[](Index index) const;
  Index parentOf(Index index) const { return record(index)[0]; }
  bool isAt(Index index, const State& state) const;
  std::size_t bytes() const;

 private:
  // A record is its parent, two words of what is left to spend, the world and the stances.
  static constexpr int headWords = 3;
  using Record = std::array<std::uint32_t, headWords + 1 + mostCheckedWorkers>;
  static constexpr Index blockRecords = 1U << 14U;

  /// The upper half of the hash is kept, so that growing and most misses never touch a record.
  struct Slot {
    std::uint32_t hash = 0;
    Index indexPlusOne = 0;
  };

  struct Offer {
    Record words;
    std::uint32_t hash;
  };

  void add(const Offer& offer);
  Record packed(const State& state) const;
  const std::uint32_t* record(Index index) const {
    return &blocks_[index / blockRecords][std::size_t{index % blockRecords} * words_];
  }
  void grow();

  int workers_;
  int words_;
  bool dominance_;
  Index size_ = 0;
  std::vector<std::vector<std::uint32_t>> blocks_;
  std::vector<Slot> table_{1024};
  std::vector<Offer> offers_;
};

}  // namespace locklab
