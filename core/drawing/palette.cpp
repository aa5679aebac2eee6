#include "drawing/palette.hpp"

#include <cmath>

namespace locklab::drawing {
namespace {

struct ColorSet {
  std::array<std::uint32_t, static_cast<std::size_t>(Hue::worker)> byHue;
  /// After Okabe and Ito: told apart with any common colour blindness, and never red, which is for
  /// violations.
  std::array<std::uint32_t, workerColors> byWorker;
};

constexpr ColorSet lightColors{
    {0, 0xFFFFFFFF, 0xFFDDE2EA, 0xFF1B2230, 0xFF5B6679, 0xFF0072B2, 0xFFC4261A, 0xADFFFFFF},
    {0xFF0072B2, 0xFFB86E00, 0xFF008563, 0xFFA64D86, 0xFF5B5FC7, 0xFF6B7000}};
constexpr ColorSet darkColors{
    {0, 0xFF1E242E, 0xFF36404F, 0xFFE9EDF3, 0xFFA3AEBF, 0xFF56B4E9, 0xFFFF8073, 0x941E242E},
    {0xFF56B4E9, 0xFFE69F00, 0xFF2FC49A, 0xFFDB94BC, 0xFFA5A8F5, 0xFFD6CD4A}};

std::uint32_t mixedColor(std::uint32_t ink, std::uint32_t paper, double share) {
  std::uint32_t color = 0;
  for (const unsigned shift : {0U, 8U, 16U, 24U}) {
    const double part = (ink >> shift & 0xFFU) * share + (paper >> shift & 0xFFU) * (1 - share);
    color |= static_cast<std::uint32_t>(std::lround(part)) << shift;
  }
  return color;
}

}  // namespace

std::uint32_t colorOf(Ink ink, Palette palette) {
  const ColorSet& colors = palette == Palette::dark ? darkColors : lightColors;
  const auto ofHue = [&](Hue hue) { return colors.byHue.at(static_cast<std::size_t>(hue)); };
  if (ink.hue == Hue::worker && ink.worker == WorkerId::nobody) ink.hue = Hue::faint;
  const std::uint32_t full = ink.hue == Hue::worker
                                 ? colors.byWorker.at(indexOf(ink.worker) % workerColors)
                                 : ofHue(ink.hue);
  if (ink.strength >= 1) return full;
  const double share = ink.strength * (palette == Palette::dark ? 1.3 : 1);
  return mixedColor(full, ofHue(Hue::panel), std::min(share, 1.0));
}

}  // namespace locklab::drawing
