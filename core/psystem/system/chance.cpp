#include "core/psystem/system/chance.h"

#include <algorithm>

namespace rotorlab::psystem {

Words Chance::draw(std::uint64_t lineage, Purpose purpose, Id number) const {
  return philox({lowOf(lineage), highOf(lineage), step, static_cast<Id>(purpose) << 30 | number},
                {lowOf(semantics.seed), highOf(semantics.seed)});
}

std::uint64_t Chance::lineageAfter(std::uint64_t lineage, Id side, Id depthOfDivider) const {
  const Words words = draw(lineage, Purpose::Lineage, 2 * depthOfDivider + side);
  return std::uint64_t{words[1]} << 32 | words[0];
}

// Each copy chooses its own rule, up to a limit. Beyond that, the copies choose in bundles of nearly equal
// size.
std::vector<Count> Chance::spread(std::uint64_t lineage, Stock stock, std::size_t rules) const {
  constexpr Count mostBundles = 4096;
  if (!semantics.isRandom || rules == 1) return {stock.count};
  const Words key = draw(lineage, Purpose::Spread, stock.object);
  const Count bundles = std::min(stock.count, mostBundles);
  std::vector<Count> shares(rules);
  for (std::uint32_t bundle = 0; bundle < bundles; ++bundle)
    shares[highOf(philox({bundle, 0, 0, 0}, {key[0], key[1]})[0] * std::uint64_t{rules})] +=
        stock.count / bundles + (bundle < stock.count % bundles ? 1 : 0);
  return shares;
}

}  // namespace rotorlab::psystem
