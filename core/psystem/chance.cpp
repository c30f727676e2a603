#include "core/psystem/chance.h"

#include <algorithm>

namespace rotorlab::psystem {
namespace {

std::uint32_t lowOf(std::uint64_t value) {
  return static_cast<std::uint32_t>(value);
}
std::uint32_t highOf(std::uint64_t value) {
  return static_cast<std::uint32_t>(value >> 32);
}

}  // namespace

Words philox(Words counter, std::array<std::uint32_t, 2> key) {
  for (int round = 0; round < 10; ++round) {
    const std::uint64_t p = std::uint64_t{0xD2511F53} * counter[0];
    const std::uint64_t q = std::uint64_t{0xCD9E8D57} * counter[2];
    counter = {highOf(q) ^ counter[1] ^ key[0], lowOf(q), highOf(p) ^ counter[3] ^ key[1], lowOf(p)};
    key = {key[0] + 0x9E3779B9, key[1] + 0xBB67AE85};
  }
  return counter;
}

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
