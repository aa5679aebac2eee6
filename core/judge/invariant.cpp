#include "judge/invariant.hpp"

#include "code/workload.hpp"
#include "every_invariant.hpp"

namespace locklab {

namespace {

constexpr auto allInvariants = [] {
  std::array all{
      mutualExclusion, noMisDelete,  noLostUpdate,   noStuckLock, noLeftoverLock,
      oneRow,          onceAPeriod,  noOverselling,  oneTicket,   allOrNothing,
      noOverload,      noStaleEntry, noMissedWakeUp,
  };
  for (std::uint8_t index = 0; Invariant & rule : all) rule.id = static_cast<InvariantId>(index++);
  return all;
}();
static_assert(allInvariants.size() <= mostInvariants);

constexpr bool isAt(InvariantId id, const Invariant& rule) {
  return allInvariants.at(indexOf(id)).name == rule.name;
}
static_assert(isAt(InvariantId::mutualExclusion, mutualExclusion) &&
              isAt(InvariantId::noMisDelete, noMisDelete) &&
              isAt(InvariantId::noStuckLock, noStuckLock) &&
              isAt(InvariantId::noLeftoverLock, noLeftoverLock) &&
              isAt(InvariantId::noMissedWakeUp, noMissedWakeUp));

}  // namespace

std::span<const Invariant> invariants() {
  return allInvariants;
}

InvariantSet judgedIn(const Settings& settings) {
  InvariantSet judged;
  for (const Invariant& rule : allInvariants)
    judged[indexOf(rule.id)] = isOfLock(rule.id) && settings.workload->version.usesLock;
  if (!settings.lock->traits.waitsForSignal) judged.reset(indexOf(InvariantId::noMissedWakeUp));
  if (settings.workload->version.keepsLock) judged.reset(indexOf(InvariantId::noLeftoverLock));
  for (const std::string& name : settings.workload->family.invariants) {
    judged.set(indexOf(invariantNamed(name)));
  }
  if (settings.permits > 1 && settings.workload->version.usesLock) {
    // A semaphore promises the counter nothing, and its permits need have no owners.
    judged.reset(indexOf(invariantNamed(noLostUpdate.name)));
    judged.reset(indexOf(InvariantId::noMisDelete));
  }
  return judged;
}

std::vector<Invariant> invariantsIn(InvariantSet set) {
  std::vector<Invariant> chosen;
  std::ranges::copy_if(allInvariants, std::back_inserter(chosen),
                       [&](const Invariant& rule) { return set[indexOf(rule.id)]; });
  return chosen;
}

Names namesOf(InvariantSet set) {
  Names names;
  for (const Invariant& rule : invariantsIn(set)) names.emplace_back(rule.name);
  return names;
}

InvariantId invariantNamed(std::string_view name) {
  return invariants()[choose("invariant", name, namesOf(InvariantSet().set()))].id;
}

}  // namespace locklab
