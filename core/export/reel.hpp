#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

namespace locklab {

/// Markup that comes and goes as a reader steps. A piece that stays for several frames is written
/// once, with the first and the last of them in `data-frames`.
class Reel {
 public:
  /// Frames must come in order. Pieces are written by `rank`, the lowest first.
  void show(int frame, std::string markup, int rank = 0) {
    if (markup.empty()) return;
    const auto [latest, isNew] = latest_.try_emplace(std::move(markup));
    if (!isNew && pieces_[latest->second].last >= frame - 1) {
      pieces_[latest->second].last = frame;
    } else {
      latest->second = pieces_.size();
      pieces_.push_back({rank, frame, frame, latest->first});
    }
  }

  /// Each piece within a `tag` element.
  std::string markup(std::string_view tag) const {
    std::vector<Piece> sorted = pieces_;
    std::ranges::stable_sort(sorted, {}, &Piece::place);
    std::string text;
    for (auto piece = sorted.begin(); piece != sorted.end();) {
      text += fmt::format(R"(<{} data-frames="{} {}">)", tag, piece->first, piece->last);
      for (const auto place = piece->place(); piece != sorted.end() && piece->place() == place;)
        text += (piece++)->markup;
      text += fmt::format("</{}>", tag);
    }
    return text;
  }

 private:
  struct Piece {
    std::tuple<int, int, int> place() const { return {rank, first, last}; }

    int rank = 0;
    int first = 0;
    int last = 0;
    std::string markup;
  };

  std::vector<Piece> pieces_;
  std::unordered_map<std::string, std::size_t> latest_;
};

}  // namespace locklab
