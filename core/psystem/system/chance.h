#pragma once

#include "core/psystem/system/system.h"
#include "core/support/philox.h"

// Random numbers that depend on a membrane's lineage and never on where or when they are computed. The
// kernels have the same in chance.cl.
namespace rotorlab::psystem {

struct Semantics {
  bool isRandom = false;
  std::uint64_t seed = 0;
  bool dividesOnlyElementary = false;
  int rounds = 1;  ///< In which a probabilistic system shares its objects out.
};

/// The choices of one step.
struct Chance {
  enum class Purpose : std::uint8_t { Candidate, Sweep, Spread, Lineage };

  Semantics semantics;
  std::uint32_t step = 0;

  Words draw(std::uint64_t lineage, Purpose purpose, Id number) const;

  /// The priority of a choice; the lowest comes first. In ordered mode it is always 0.
  std::uint32_t turnOf(std::uint64_t lineage, Purpose purpose, Id number) const {
    return semantics.isRandom ? draw(lineage, purpose, number)[0] : 0;
  }

  std::uint64_t lineageAfter(std::uint64_t lineage, Id side, Id depthOfDivider) const;

  /// How many copies go to each of so many evolution rules.
  std::vector<Count> spread(std::uint64_t lineage, Stock stock, std::size_t rules) const;
};

}  // namespace rotorlab::psystem
