#include "core/cardiac/cell/compiler/markov_chain.h"

#include <algorithm>
#include <iterator>
#include <optional>
#include <set>

#include "core/cardiac/cell/model/algebra.h"

namespace rotorlab {
namespace {

bool isChain(Graph& graph, const std::vector<Expr>& rates, const std::vector<std::size_t>& states) {
  for (const std::size_t row : states) {
    for (const std::size_t column : states) {
      const std::optional<Linear> form = asLinear(graph, rates[row], graph.leaf(Op::State, column));
      if (!form) return false;
      const std::set<std::size_t> used = statesIn(graph, form->slope);
      if (std::ranges::any_of(states, [&](std::size_t state) { return used.contains(state); })) return false;
    }
  }
  return true;
}

/// Drops the states that another's rate is not linear in, such as the calcium that opens a channel, and
/// returns whether there were any.
bool dropRegulators(Graph& graph, const std::vector<Expr>& rates, std::vector<std::size_t>& states) {
  const std::vector<std::size_t> rows = states;
  return std::erase_if(states, [&](std::size_t column) {
           const Expr state = graph.leaf(Op::State, column);
           return std::ranges::any_of(rows,
                                      [&](std::size_t row) { return !asLinear(graph, rates[row], state); });
         }) > 0;
}

}  // namespace

std::vector<MarkovChain> findChains(Graph& graph, const std::vector<Expr>& rates,
                                    std::vector<std::size_t> candidates) {
  constexpr std::size_t largest = 64;
  std::erase_if(candidates, [&](std::size_t state) {
    return !asLinear(graph, rates[state], graph.leaf(Op::State, state));
  });
  std::vector<std::set<std::size_t>> needs(rates.size());
  for (const std::size_t state : candidates) needs[state] = statesIn(graph, rates[state]);
  for (const std::size_t between : candidates) {
    for (const std::size_t state : candidates) {
      if (state != between && needs[state].contains(between))
        needs[state].insert(needs[between].begin(), needs[between].end());
    }
  }

  std::vector<MarkovChain> chains;
  for (const std::size_t first : candidates) {
    std::vector<std::size_t> states;
    std::ranges::copy_if(candidates, std::back_inserter(states), [&](std::size_t other) {
      return needs[first].contains(other) && needs[other].contains(first);
    });
    if (states.size() < 2 || states.size() > largest || states[0] != first) continue;
    if (isChain(graph, rates, states)) {
      chains.push_back(states);
    } else if (dropRegulators(graph, rates, states)) {
      std::ranges::copy(findChains(graph, rates, states), std::back_inserter(chains));
    }
  }
  return chains;
}

}  // namespace rotorlab
