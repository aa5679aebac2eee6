#pragma once

#include "common/code_view.hpp"
#include "story/moment.hpp"

namespace locklab::ui {

/// A listing with a mark where each of some workers stands.
struct MarkedCode {
  /// Appends the listing.
  void add(const Listing& listing, std::span<const WorkerId> workers, const Moment& moment,
           const Look& look);

  std::vector<CodeView::Line> lines;
  std::optional<int> focus;  ///< The line of the worker that has just moved.
};

}  // namespace locklab::ui
