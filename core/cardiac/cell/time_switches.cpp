#include "core/cardiac/cell/time_switches.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace rotorlab {
namespace {

constexpr std::size_t timesAtOnce = 64;

std::vector<Expr> switchesIn(const Graph& graph, const std::vector<Expr>& rates) {
  std::vector<bool> needsMore(graph.size());
  std::vector<Expr> switches;
  for (const Expr expr : graph.reachable(rates)) {
    const Node node = graph[expr];
    needsMore[expr] =
        node.op == Op::State || node.op == Op::Open || node.op == Op::Pace ||
        std::ranges::any_of(node.arguments, [&](Expr part) { return part != noExpr && needsMore[part]; });
    const bool jumps = node.op == Op::Less || node.op == Op::LessOrEqual || node.op == Op::Equal ||
                       node.op == Op::Floor || node.op == Op::Ceil;
    if (jumps && !needsMore[expr] && node.level == Level::Varying) switches.push_back(expr);
  }
  return switches;
}

bool usesTimeBesides(const Graph& graph, const std::vector<Expr>& rates, const std::vector<Expr>& switches) {
  return std::ranges::any_of(
      graph.reachable(rates, [&](Expr expr) { return std::ranges::binary_search(switches, expr); }),
      [&](Expr expr) { return graph[expr].op == Op::Time; });
}

double edgeAfter(const Pulse& pulse, double time) {
  if (time < pulse.start) return pulse.start;
  const double beat = pulse.period > 0 ? std::floor((time - pulse.start) / pulse.period) : 0;
  if (pulse.count > 0 && beat >= pulse.count) return HUGE_VAL;
  const double start = pulse.start + beat * pulse.period;
  if (time < start + pulse.length) return start + pulse.length;
  return pulse.period > 0 ? start + pulse.period : HUGE_VAL;
}

}  // namespace

TimeSwitches::TimeSwitches(const Graph& graph, const std::vector<Expr>& rates,
                           std::span<const double> constants, std::vector<Pulse> protocol)
    : switches_(switchesIn(graph, rates)),
      varyBetween_(usesTimeBesides(graph, rates, switches_)),
      evaluator_(graph, switches_, timesAtOnce),
      protocol_(std::move(protocol)) {
  evaluator_.setUniforms(constants, 0);
}

/// Of evenly spaced times, the first at which a switch differs from what it is at `start`, or their number.
std::size_t TimeSwitches::firstChangedLane(double start, double spacing) {
  const std::span<double> times = evaluator_.input(Op::Time);
  for (std::size_t lane = 0; lane < timesAtOnce; ++lane)
    times[lane] = start + spacing * static_cast<double>(lane);
  evaluator_.run();
  std::size_t first = timesAtOnce;
  for (std::size_t i = 0; i < switches_.size(); ++i) {
    const std::span<const double> values = evaluator_.output(i);
    const auto changed =
        std::ranges::find_if(values, [&](double value) { return std::islessgreater(value, values[0]); });
    first = std::min(first, static_cast<std::size_t>(changed - values.begin()));
  }
  return first;
}

// Each condition is watched by itself, so a pulse between two of them is found however short it is.
double TimeSwitches::next(double from, double limit) {
  double start = from + resolution;
  for (const Pulse& pulse : protocol_) limit = std::min(limit, std::max(start, edgeAfter(pulse, start)));
  constexpr double widestSpacing = 0.05;
  constexpr auto gaps = static_cast<double>(timesAtOnce - 1);
  double spacing = widestSpacing;
  while (!switches_.empty() && start < limit) {
    const std::size_t lane = firstChangedLane(start, spacing);
    start += spacing * static_cast<double>(lane - 1);
    if (lane == timesAtOnce) {
      spacing = widestSpacing;
    } else if (spacing < resolution / 2) {
      return std::min(limit, start + spacing);
    } else {
      // The closer times reach a little past the change, so that rounding cannot hide it.
      spacing /= gaps - 1;
    }
  }
  return limit;
}

}  // namespace rotorlab
