#include "core/cardiac/anatomy/spatial_formula.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/cardiac/anatomy/domain_fields.h"
#include "core/cardiac/cell/formats/mmt_expression.h"
#include "core/cardiac/cell/model/evaluator.h"
#include "core/support/errors.h"
#include "core/support/text.h"

namespace rotorlab {

namespace {

/// The sites or the nodes at which a formula is wanted.
struct SamplePoints {
  std::size_t count = 0;
  std::function<Point(std::size_t)> position;
  std::function<std::vector<double>(const std::string& name)> field;
  std::function<bool(std::size_t)> isLiving;
};

/// The names that the formula uses become the graph's states, in the order of `used`.
Expr parseFormula(const Formula& formula, const Domain& domain, Graph& graph,
                  std::vector<std::string>& used) {
  const std::vector<std::string> fields = fieldNamesOf(domain);
  const auto resolve = [&](const std::string& name, bool rate) {
    if (name == "pi" && std::ranges::count(fields, name) == 0) return graph.number(std::numbers::pi);
    std::vector<std::string> known = {"x", "y", "z"};
    known.insert(known.end(), fields.begin(), fields.end());
    if (rate || std::ranges::count(known, name) == 0)
      throw InputError(formula.place,
                       fmt::format("unknown name '{}'. On this shape, a formula may use pi, {}.", name,
                                   join(known, ", ")));
    if (std::ranges::count(used, name) == 0) used.push_back(name);
    return graph.leaf(Op::State, static_cast<std::size_t>(std::ranges::find(used, name) - used.begin()));
  };
  // An array in a file may have a name that an expression cannot spell.
  if (domain.fields.contains(formula.text)) return resolve(formula.text, false);
  // Gradients and fibres need these, which .mmt files lack.
  static const MmtFunctions functions = {
      {"min", {{"a", "b"}, {"if(a < b, a, b)"}}},
      {"max", {{"a", "b"}, {"if(a > b, a, b)"}}},
      {"tanh", {{"a"}, {"1 - 2 / (exp(2 * a) + 1)"}}},
      {"atan2",
       {{"y", "x"},
        {"if(x > 0, atan(y / x), if(y == 0, acos(if(x < 0, -1, 1)), if(y > 0, 1, -1) * acos(0) - atan(x / "
         "y)))"}}}};
  return FormulaReader(graph, functions).read(formula, resolve);
}

std::function<double(std::size_t)> sourceOf(const std::string& name, const SamplePoints& points) {
  for (const auto& [axis, member] : {std::pair{"x", &Point::x}, {"y", &Point::y}, {"z", &Point::z}}) {
    if (name == axis) return [&points, part = member](std::size_t at) { return points.position(at).*part; };
  }
  return [values = points.field(name)](std::size_t at) { return values[at]; };
}

std::vector<double> evaluateAt(const SamplePoints& points, const Formula& formula, const Domain& domain) {
  constexpr std::size_t batch = 256;
  Graph graph;
  std::vector<std::string> used;
  const Expr result = parseFormula(formula, domain, graph, used);
  Evaluator evaluator(graph, {result}, batch);
  std::vector<std::function<double(std::size_t)>> sources;
  sources.reserve(used.size());
  for (const std::string& name : used) sources.push_back(sourceOf(name, points));
  std::vector<double> values(points.count);
  for (std::size_t first = 0; first < points.count; first += batch) {
    const std::size_t lanes = std::min(batch, points.count - first);
    for (std::size_t input = 0; input < used.size(); ++input) {
      for (std::size_t lane = 0; lane < lanes; ++lane)
        evaluator.input(Op::State, input)[lane] = sources[input](first + lane);
    }
    evaluator.run();
    std::copy_n(evaluator.output(0).begin(), lanes, &values[first]);
  }
  for (std::size_t at = 0; at < values.size(); ++at) {
    if (std::isfinite(values[at])) continue;
    if (points.isLiving(at))
      throw InputError(formula.place, fmt::format("the formula has no finite value at {}.",
                                                  domain.nameOf(points.position(at))));
    values[at] = 0;
  }
  return values;
}

}  // namespace

std::vector<double> valuesAtSites(const Formula& formula, const Domain& domain) {
  return evaluateAt({domain.labels.size(), [&](std::size_t site) { return domain.positionOfSite(site); },
                     [&](const std::string& name) {
                       const std::vector<float> values = fieldAtSites(domain, name);
                       return std::vector<double>(values.begin(), values.end());
                     },
                     [&](std::size_t site) { return isLiving(domain.labels[site]); }},
                    formula, domain);
}

std::vector<double> valuesAtNodes(const Formula& formula, const Domain& domain) {
  if (!domain.grid.isSolid()) return valuesAtSites(formula, domain);
  return evaluateAt({domain.nodeCount(), [&](std::size_t node) { return domain.positionOf(node); },
                     [&](const std::string& name) { return fieldAtNodes(domain, name); },
                     [&](std::size_t node) { return domain.touchesLivingSite(node); }},
                    formula, domain);
}

}  // namespace rotorlab
