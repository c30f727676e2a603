#include "core/psystem/system/rulebook.h"

namespace rotorlab::psystem {

Rulebook::Rulebook(System system) : system_(std::move(system)), pages_(system_.labels.size() * chargeCount) {
  for (Id index = 0; index < system_.rules.size(); ++index) {
    const Rule& own = rule(index);
    Page& page = pages_[own.label * chargeCount + static_cast<Id>(own.charge)];
    if (own.kind == Kind::SendIn) {
      page.sendIns.push_back(index);
    } else {
      Entry& entry = page.entries[own.object];
      (own.kind == Kind::Evolution ? entry.evolutions : entry.blockers).push_back(index);
    }
  }
}

const Rulebook::Entry& Rulebook::entryOf(const Compartment& membrane, Id object) const {
  const std::map<Id, Entry>& entries = pageOf(membrane).entries;
  const auto found = entries.find(object);
  return found == entries.end() ? blank_ : found->second;
}

}  // namespace rotorlab::psystem
