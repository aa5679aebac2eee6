#pragma once

#include <string>
#include <string_view>

#include "model/ids.hpp"

namespace locklab {

enum class PageKind : std::uint8_t { still, lesson, course };

/// A whole HTML file in the reader's language, which loads nothing. Unless it is `still`, it has
/// the buttons and the script that step through its articles; with no script it shows everything.
std::string htmlPage(std::string_view title, std::string_view articles, PageKind kind);

std::string pageHeader(std::string_view title, std::string_view subtitle);

/// The class that gives an element a worker's colour, as `--ink` and `--tint`.
std::string classOf(WorkerId worker);

}  // namespace locklab
