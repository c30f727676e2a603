#include "core/cardiac/cell/compiler/stiff_states.h"

#include <algorithm>

#include "core/cardiac/cell/compiler/markov_chain.h"
#include "core/cardiac/cell/model/algebra.h"

namespace rotorlab {
namespace {

bool isStiff(const CellModel& model, std::size_t state) {
  // A decay rate, per ms. Below it, forward Euler is stable even at twice the longest step that tissue takes.
  constexpr double stiffFrom = 5;
  if (model.states[state].annotations.text("stiff") == "yes") return true;
  return !model.decays.empty() && !(model.decays[state] < stiffFrom);
}

/// Whether a rate is a constant multiple of the state, plus terms without it.
bool isProportional(Graph& graph, Expr rate, std::size_t state) {
  const Expr slope = derivativeOf(graph, rate, graph.leaf(Op::State, state));
  return graph[slope].level <= Level::Uniform && !graph.is(slope, 0);
}

/// Whether something flows from a state to one outside its block. It does if the other's rate is proportional
/// to the state, or shares a term with the state's own rate that depends on it.
bool feedsOthers(Graph& graph, const std::vector<Expr>& rates, const std::vector<std::size_t>& block,
                 std::size_t state) {
  std::vector<bool> isOwnTerm(graph.size());
  const Expr leaf = graph.leaf(Op::State, state);
  for (const Expr expr : graph.reachable({rates[state]})) {
    isOwnTerm[expr] = std::ranges::any_of(graph[expr].arguments, [&](Expr part) {
      return part != noExpr && (part == leaf || isOwnTerm[part]);
    });
  }
  for (std::size_t other = 0; other < rates.size(); ++other) {
    if (std::ranges::count(block, other) > 0) continue;
    const std::vector<Expr> terms = graph.reachable({rates[other]});
    if (!std::ranges::binary_search(terms, leaf)) continue;
    if (std::ranges::any_of(terms, [&](Expr term) { return isOwnTerm[term]; }) ||
        isProportional(graph, rates[other], state))
      return true;
  }
  return false;
}

}  // namespace

std::vector<StiffState> stiffStatesOf(const CellModel& model, Graph& graph, const std::vector<Expr>& rates,
                                      const std::vector<bool>& gates) {
  bool hasAny = false;
  for (std::size_t state = 0; state < rates.size(); ++state) hasAny = hasAny || isStiff(model, state);
  if (!hasAny) return {};
  std::vector<std::size_t> open;
  for (std::size_t state = 1; state < rates.size(); ++state) {
    if (!gates[state]) open.push_back(state);
  }
  std::vector<StiffState> stiff;
  if (isStiff(model, 0)) stiff.emplace_back();
  const auto addBlock = [&](const std::vector<std::size_t>& block, bool isLinear) {
    if (std::ranges::none_of(block, [&](std::size_t state) { return isStiff(model, state); })) return;
    const bool isPool = !isLinear || std::ranges::any_of(block, [&](std::size_t state) {
      return feedsOthers(graph, rates, block, state);
    });
    for (const std::size_t state : block) stiff.push_back({state, block.size() > 1, isPool ? 0 : block[0]});
  };
  for (const MarkovChain& chain : findChains(graph, rates, open)) addBlock(chain, true);
  for (const std::size_t state : open) {
    if (std::ranges::count(stiff, state, &StiffState::index) == 0)
      addBlock({state}, asLinear(graph, rates[state], graph.leaf(Op::State, state)).has_value());
  }
  std::ranges::sort(stiff, {}, &StiffState::index);
  return stiff;
}

bool isTiedToPotential(const CellModel& model, Graph& graph, const std::vector<Expr>& rates,
                       std::size_t state) {
  return isStiff(model, state) && isProportional(graph, rates[state], 0) &&
         isProportional(graph, rates[0], state);
}

}  // namespace rotorlab
