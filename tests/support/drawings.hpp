#pragma once

#include "base/text.hpp"
#include "drawing/shapes.hpp"

namespace locklab::test {

inline std::vector<drawing::Label> labelsOf(const drawing::Drawing& picture) {
  std::vector<drawing::Label> labels;
  for (const drawing::Shape& shape : picture.shapes) {
    if (const auto* label = std::get_if<drawing::Label>(&shape.form)) labels.push_back(*label);
  }
  return labels;
}

inline Names wordsOf(const drawing::Drawing& picture) {
  Names words;
  for (const drawing::Label& label : labelsOf(picture)) words.push_back(label.text);
  return words;
}

/// Those that touch another label or reach beyond the picture.
inline Names spoiltLabelsOf(const drawing::Drawing& picture) {
  const std::vector<drawing::Label> labels = labelsOf(picture);
  Names spoilt;
  for (const drawing::Label& label : labels) {
    const drawing::Box inner = label.box.grown(-0.1, -0.1);
    const auto touches = [&](const drawing::Label& other) {
      return &other != &label && other.box.overlaps(label.box.grown(0.9, 0));
    };
    if (inner.left < 0 || inner.top < 0 || inner.right() > picture.width ||
        inner.bottom() > picture.height || std::ranges::any_of(labels, touches))
      spoilt.push_back(label.text);
  }
  return spoilt;
}

}  // namespace locklab::test
