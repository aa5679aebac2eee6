#include "story/code_diff.hpp"

namespace locklab {

std::vector<DiffLine> codeDiff(const Listing& from, const Listing& to) {
  const auto& before = from.lines();
  const auto& after = to.lines();
  // common[i][j]: the longest run of shared lines from before[i] and after[j] on. Listings too long
  // for the table share nothing.
  const bool tractable = before.size() * after.size() < 4'000'000;
  std::vector<std::vector<int>> common(tractable ? before.size() + 1 : 0,
                                       std::vector<int>(after.size() + 1));
  for (std::size_t i = tractable ? before.size() : 0; i-- > 0;) {
    for (std::size_t j = after.size(); j-- > 0;) {
      common[i][j] = before[i].text == after[j].text ? common[i + 1][j + 1] + 1
                                                     : std::max(common[i + 1][j], common[i][j + 1]);
    }
  }
  std::vector<DiffLine> diff;
  for (std::size_t i = 0, j = 0; i < before.size() || j < after.size();) {
    const bool both = tractable && i < before.size() && j < after.size();
    if (both && before[i].text == after[j].text) {
      diff.push_back({DiffLine::Change::same, before[i++]});
      ++j;
    } else if (both ? common[i + 1][j] >= common[i][j + 1] : i < before.size()) {
      diff.push_back({DiffLine::Change::removed, before[i++]});
    } else {
      diff.push_back({DiffLine::Change::added, after[j++]});
    }
  }
  return diff;
}

}  // namespace locklab
