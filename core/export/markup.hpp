#pragma once

#include <string>
#include <string_view>

namespace locklab {

/// Text that stays text in HTML and SVG, in an element or an attribute.
inline std::string escaped(std::string_view text) {
  std::string safe;
  for (const char letter : text) {
    const bool special = std::string_view("&<>\"'").find(letter) != std::string_view::npos;
    safe += special ? "&#" + std::to_string(letter) + ";" : std::string(1, letter);
  }
  return safe;
}

/// <tag class="classes">markup</tag>
inline std::string element(std::string_view tag, std::string_view markup,
                           std::string_view classes = {}) {
  std::string text = "<" + std::string(tag);
  if (!classes.empty()) text.append(" class=\"").append(classes).append("\"");
  return text.append(">").append(markup).append("</").append(tag).append(">\n");
}

/// The same around plain text. Nothing for no text, except as a table's cell.
inline std::string textIn(std::string_view tag, std::string_view text,
                          std::string_view classes = {}) {
  return text.empty() && tag != "td" && tag != "th" ? "" : element(tag, escaped(text), classes);
}

}  // namespace locklab
