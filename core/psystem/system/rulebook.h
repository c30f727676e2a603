#pragma once

#include <map>
#include <memory>

#include "core/psystem/system/block_book.h"
#include "core/psystem/system/chance.h"

namespace rotorlab::psystem {

/// A system's rules, found by the membrane that they serve and the object that they take.
class Rulebook {
 public:
  /// Each list is in the order of the file.
  struct Entry {
    std::vector<Id> evolutions;
    std::vector<Id> blockers;
  };

  /// For one label and one charge.
  struct Page {
    std::map<Id, Entry> entries;
    std::vector<Id> sendIns;
  };

  explicit Rulebook(System system);

  const System& system() const { return system_; }
  const Rule& rule(Id index) const { return system_.rules[index]; }

  /// The rules of a cooperative system are here instead.
  const BlockBook& blocks() const { return blocks_; }

  /// Label by label, with a page for each charge.
  const std::vector<Page>& pages() const { return pages_; }
  const Page& pageOf(const Compartment& membrane) const {
    return pages_[membrane.label * chargeCount + static_cast<Id>(membrane.charge)];
  }
  const Entry& entryOf(const Compartment& membrane, Id object) const;

  /// Calls `use(rule, times)` for the evolution rules among which the copies of a stock are shared. False if
  /// the stock has none.
  template <typename Use>
  bool evolve(const Compartment& membrane, Stock stock, const Chance& chance, const Use& use) const {
    const std::vector<Id>& rules = entryOf(membrane, stock.object).evolutions;
    if (rules.empty() || stock.count == 0) return !rules.empty();
    std::size_t index = 0;
    for (const Count times : chance.spread(membrane.lineage, stock, rules.size())) {
      if (times > 0) use(rules[index], times);
      ++index;
    }
    return true;
  }

 private:
  System system_;
  BlockBook blocks_{system_};
  std::vector<Page> pages_;
  Entry blank_;
};

}  // namespace rotorlab::psystem
