#include "core/psystem/system/block_book.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace rotorlab::psystem {
namespace {

void fileRule(const System& system, Id index, BlockBook::Page& page) {
  const CooperativeRule& rule = system.cooperativeRules[index];
  // An object that never runs out is in no membrane's list, so it cannot lead to the rule.
  const bool isInEnvironment = rule.label == system.start[0].label;
  const auto key = std::ranges::find_if(
      rule.taken, [&](Stock stock) { return !isInEnvironment || !system.isUnlimited(stock.object); });
  std::vector<BlockBook::Block>& blocks =
      key != rule.taken.end() ? page.byInside[key->object] : page.byOutside[rule.takenOutside.at(0).object];
  auto block = std::ranges::find_if(blocks, [&](const BlockBook::Block& other) {
    const CooperativeRule& first = system.cooperativeRules[other.rules[0]];
    return system.model == Model::Probabilistic && first.taken == rule.taken &&
           first.takenOutside == rule.takenOutside && first.chargeAfter == rule.chargeAfter;
  });
  if (block == blocks.end()) block = blocks.emplace(blocks.end());
  block->rules.push_back(index);
  block->total += rule.probability;
}

}  // namespace

BlockBook::BlockBook(System& system) {
  std::map<Id, std::set<Id>> environmentsOfLabel;
  for (std::size_t index = 0; index < system.start.size(); ++index)
    environmentsOfLabel[system.start[index].label].insert(
        system.environments.empty() ? none : system.environments[index]);
  for (Id index = 0; index < system.cooperativeRules.size(); ++index) {
    const CooperativeRule& rule = system.cooperativeRules[index];
    for (const Id environment : environmentsOfLabel[rule.label]) {
      if (rule.environment == none || rule.environment == environment)
        fileRule(system, index, pages_[{rule.label, environment, rule.charge}]);
    }
  }
  warnOfTotals(system);
}

void BlockBook::warnOfTotals(System& system) const {
  std::map<Id, double> totals;
  for (const auto& [key, page] : pages_) {
    for (const auto* index : {&page.byInside, &page.byOutside}) {
      for (const auto& [object, blocks] : *index) {
        for (const Block& block : blocks) {
          if (std::abs(block.total - 1) > 1e-4) totals.emplace(block.rules[0], block.total);
        }
      }
    }
  }
  // A mistyped left side splits a block in two, and either may be the one to mend.
  constexpr std::size_t mostNamed = 4;
  std::size_t named = 0;
  for (const auto& [rule, total] : totals) {
    const bool isLast = ++named == mostNamed && totals.size() > mostNamed;
    system.warnings.push_back(
        fmt::format("The probabilities of the rules with the left side and the new charge of {} sum to "
                    "{:.5g}, so they are "
                    "scaled to sum to 1.{}",
                    system.textOfRule(rule), total,
                    isLast ? fmt::format(" So are those of {} more blocks.", totals.size() - named) : ""));
    if (isLast) break;
  }
}

const BlockBook::Page* BlockBook::pageOf(Id label, Id environment, Charge charge) const {
  const auto found = pages_.find({label, environment, charge});
  return found == pages_.end() ? nullptr : &found->second;
}

}  // namespace rotorlab::psystem
