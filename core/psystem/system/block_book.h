#pragma once

#include <map>
#include <unordered_map>

#include "core/psystem/system/system.h"

namespace rotorlab::psystem {

/// The rules of a cooperative system in blocks, found by the membrane that they serve and an object that they
/// take. In a probabilistic system, a block is the rules with one left side and one new charge. Otherwise it
/// is one rule.
class BlockBook {
 public:
  struct Block {
    std::vector<Id> rules;
    double total = 0;  ///< Of their probabilities.
  };

  /// For one label, one environment and one charge.
  struct Page {
    std::unordered_map<Id, std::vector<Block>> byInside;
    std::unordered_map<Id, std::vector<Block>> byOutside;  ///< Those that take nothing inside.
  };

  /// Adds a warning to the system about blocks whose probabilities do not sum to 1.
  explicit BlockBook(System& system);

  /// Null if there is none.
  const Page* pageOf(Id label, Id environment, Charge charge) const;

 private:
  void warnOfTotals(System& system) const;

  std::map<std::tuple<Id, Id, Charge>, Page> pages_;
};

}  // namespace rotorlab::psystem
