#pragma once

#include "base/language.hpp"

namespace locklab {

/// "A, B, C", with the comma of the reader's language.
inline std::string joinedItems(const Names& items) {
  return joined(items, translatedIn("between the items of a list", ", "));
}

/// Whole sentences in a row, less the empty ones. Not every language puts a space between them.
inline std::string joinedSentences(const Names& sentences) {
  std::string text;
  for (const std::string& sentence : sentences) {
    if (sentence.empty()) continue;
    text = text.empty() ? sentence : translatedIn("two sentences", "{} {}", text, sentence);
  }
  return text;
}

}  // namespace locklab
