#include "check/visited.hpp"

#include <algorithm>
#include <bit>

namespace locklab {
namespace {

// Counts are written in unary, so that "at least as much of everything" is a test on bits.
constexpr unsigned halfWord = 16;

std::uint32_t unary(int count) {
  return (1U << static_cast<unsigned>(count)) - 1;
}

}  // namespace

Visited::Visited(int workers, bool dominance)
    : workers_(workers), words_(headWords + 1 + workers), dominance_(dominance) {}

Visited::Record Visited::packed(const State& state) const {
  Record words{0, unary(state.left.stalls) << halfWord | unary(state.left.crashes),
               unary(state.left.errors) << halfWord, state.world};
  for (int seat = 0; seat < workers_; ++seat) {
    const StanceId stance = state.seats[seat].stance();
    words[2] |= (stance == absentStance ? 1U : 0U) << static_cast<unsigned>(seat);
    words[headWords + 1 + seat] = std::max(stance, endedStance);
  }
  return words;
}

State Visited::operator[](Index index) const {
  const std::uint32_t* words = record(index);
  State state{words[headWords],
              {std::countr_one(words[1] >> halfWord), std::countr_one(words[1] & unary(halfWord)),
               std::countr_one(words[2] >> halfWord)}};
  for (int seat = 0; seat < workers_; ++seat) {
    const bool absent = (words[2] >> static_cast<unsigned>(seat) & 1U) != 0;
    state.seats[seat] =
        State::Seat::of(absent ? absentStance : words[headWords + 1 + seat], workerAt(seat));
  }
  return state;
}

bool Visited::isAt(Index index, const State& state) const {
  const Record words = packed(state);
  return std::equal(words.begin() + 1, words.begin() + words_, record(index) + 1);
}

void Visited::offer(const State& state, Index parent) {
  Record words = packed(state);
  words[0] = parent;
  std::uint64_t mixed = 0;
  for (int word = dominance_ ? headWords : 1; word < words_; ++word) {
    mixed = (std::rotl(mixed, 23) ^ words[word]) * 0x9E3779B97F4A7C15U;
  }
  const auto hash = static_cast<std::uint32_t>(mixed >> 32U);
  __builtin_prefetch(&table_[hash & (table_.size() - 1)]);
  offers_.push_back({words, hash});
}

void Visited::commit() {
  for (const Offer& offer : offers_) {
    const Slot& slot = table_[offer.hash & (table_.size() - 1)];
    if (slot.indexPlusOne != 0 && slot.hash == offer.hash)
      __builtin_prefetch(record(slot.indexPlusOne - 1));
  }
  for (const Offer& offer : offers_) add(offer);
  offers_.clear();
}

void Visited::add(const Offer& offer) {
  const auto& [words, hash] = offer;
  const std::size_t mask = table_.size() - 1;
  std::size_t at = hash & mask;
  for (; table_[at].indexPlusOne != 0; at = (at + 1) & mask) {
    if (table_[at].hash != hash) continue;
    const std::uint32_t* known = record(table_[at].indexPlusOne - 1);
    const bool enough = dominance_ ? (words[1] & ~known[1]) == 0 && (words[2] & ~known[2]) == 0
                                   : words[1] == known[1] && words[2] == known[2];
    if (enough && std::equal(words.begin() + headWords, words.begin() + words_, known + headWords))
      return;
  }
  if (size_ % blockRecords == 0) blocks_.emplace_back().reserve(std::size_t{blockRecords} * words_);
  blocks_.back().insert(blocks_.back().end(), words.begin(), words.begin() + words_);
  table_[at] = {hash, ++size_};
  if (size_ > table_.size() / 2) grow();
}

void Visited::grow() {
  std::vector<Slot> larger(table_.size() * 2);
  const std::size_t mask = larger.size() - 1;
  for (const Slot& slot : table_) {
    if (slot.indexPlusOne == 0) continue;
    std::size_t at = slot.hash & mask;
    while (larger[at].indexPlusOne != 0) at = (at + 1) & mask;
    larger[at] = slot;
  }
  table_ = std::move(larger);
}

std::size_t Visited::bytes() const {
  // The table counts threefold, for the moment at which it doubles.
  return std::size_t{size_} * words_ * sizeof(std::uint32_t) + 3 * table_.size() * sizeof(Slot);
}

}  // namespace locklab
