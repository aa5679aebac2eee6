#pragma once

#include "story/listing.hpp"

namespace locklab {

struct DiffLine {
  enum class Change : std::uint8_t { same, removed, added };

  Change change = Change::same;
  Listing::Line line;
};

/// Every line of both listings, with as many as possible in common.
std::vector<DiffLine> codeDiff(const Listing& from, const Listing& to);

}  // namespace locklab
