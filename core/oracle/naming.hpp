#pragma once

#include <array>
#include <functional>
#include <vector>

#include "model/event.hpp"

// To treat workers as interchangeable, the checker must find and rename their tokens wherever a
// lock has put them. So it uses tokens that nothing else looks like, in place of "A" and "B".
namespace locklab {

/// How many workers a state of the search can tell apart.
constexpr int seatCount = 16;

/// Stands, in a worker's own history, for whichever worker it is.
constexpr int selfIndex = 25;

std::string markedToken(int index);

/// Maps the index in a marked token to another.
class Renaming {
 public:
  Renaming();
  static Renaming swapping(int one, int other);

  void set(int from, int to) { to_.at(from) = static_cast<std::uint8_t>(to); }
  int of(int index) const { return to_.at(index); }

  void apply(std::string& text) const;
  void apply(WorkerId& worker) const;
  void apply(Command& command) const;
  void apply(Reply& reply) const;

  template <class Named>
  Named applied(Named named) const {
    apply(named);
    return named;
  }

 private:
  std::array<std::uint8_t, selfIndex + 1> to_{};
};

/// A message for a person, with "A" in place of a marked token.
std::string withPlainNames(std::string_view text);

/// `text` with `tokenOf(index)` in place of each marked token.
std::string withTokens(std::string_view text, const std::function<std::string(int)>& tokenOf);

/// Whether a text has a word that is the real token of one of these workers, such as "B" or "B2".
bool hasRealToken(std::string_view text, int workers);

/// The other workers that a text names, in order of first appearance.
std::vector<int> workersNamedIn(std::string_view text);

}  // namespace locklab
