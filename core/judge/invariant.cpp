#include "judge/invariant.hpp"

#include "judge/lost_update.hpp"
#include "judge/mis_delete.hpp"
#include "judge/mutual_exclusion.hpp"
#include "judge/stuck_lock.hpp"

namespace locklab {

std::span<const Invariant> invariants() {
  static constexpr std::array<Invariant, invariantCount> all{mutualExclusion, noMisDelete,
                                                             noLostUpdate, noStuckLock};
  return all;
}

Names namesOf(InvariantSet set) {
  Names names;
  for (const Invariant& rule : invariants()) {
    if (set[indexOf(rule.id)]) names.emplace_back(rule.name);
  }
  return names;
}

InvariantId invariantNamed(std::string_view name) {
  return invariants()[choose("invariant", name, namesOf(InvariantSet().set()))].id;
}

}  // namespace locklab
