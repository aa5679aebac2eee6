#pragma once

#include <algorithm>
#include <map>
#include <span>
#include <vector>

#include "model/event.hpp"

namespace locklab {

/// What a run has noted so far, fact by fact: all that a workload draws and measures from.
class FactCounts {
 public:
  /// More than a picture has room for.
  static constexpr std::size_t mostKept = 4096;

  struct Mark {
    int id = 0;
    WorkerId worker = WorkerId::nobody;
    std::int64_t amount = 0;
  };
  struct Line {
    std::int64_t count = 0;
    std::int64_t most = 0;
    std::int64_t ones = 0;  ///< Marks whose amount was 1.
    Mark last;
    std::int64_t lastTurn = 0;
    std::vector<Mark> first;  ///< Up to `mostKept`.
  };

  void apply(const Event& event) {
    const Note* note = event.find<Note>();
    if (note == nullptr) return;
    Line& line = lines_[note->fact];
    ++line.count;
    line.most = std::max(line.most, note->amount);
    line.ones += note->amount == 1 ? 1 : 0;
    line.last = {note->id, event.worker, note->amount};
    line.lastTurn = ++turns_;
    if (line.first.size() < mostKept) line.first.push_back(line.last);
  }

  const Line& operator[](const Fact& fact) const {
    const auto found = lines_.find(&fact);
    return found == lines_.end() ? none_ : found->second;
  }

  /// The last mark of whichever of these facts was noted last.
  template <class... Facts>
  Mark latest(const Facts&... facts) const {
    return std::ranges::max({&(*this)[facts]...}, {}, &Line::lastTurn)->last;
  }

 private:
  std::map<const Fact*, Line> lines_;
  Line none_;
  std::int64_t turns_ = 0;
};

}  // namespace locklab
