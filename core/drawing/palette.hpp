#pragma once

#include "model/ids.hpp"

namespace locklab::drawing {

enum class Hue : std::uint8_t { none, panel, line, text, faint, accent, bad, veil, worker };

/// A colour by its meaning, which a palette turns into a light or a dark one.
struct Ink {
  static Ink of(WorkerId who) { return {Hue::worker, who}; }
  /// Thinned against the panel; still opaque, and so quick to paint.
  Ink tinted(float share = 0.14F) const { return {hue, worker, share}; }
  bool shows() const { return hue != Hue::none; }

  Hue hue = Hue::none;
  WorkerId worker = WorkerId::nobody;
  float strength = 1;
};

enum class Palette : std::uint8_t { light, dark };

/// How many workers have a colour of their own.
constexpr int workerColors = 6;

/// 0xAARRGGBB
std::uint32_t colorOf(Ink ink, Palette palette);

}  // namespace locklab::drawing
