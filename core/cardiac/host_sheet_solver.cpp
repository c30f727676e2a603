#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>

#include "core/cardiac/sheet_solver.h"
#include "core/cardiac/tissue_mask.h"
#include "core/cardiac/winding.h"
#include "core/cell/evaluator.h"

namespace rotorlab {
namespace {

constexpr std::size_t batch = 32;

struct Square {
  std::uint8_t bit;
  int x;
  int y;
};
constexpr std::array<Square, 4> squaresAroundANode = {
    {{link::northEast, 1, 1}, {link::northWest, -1, 1}, {link::southWest, -1, -1}, {link::southEast, 1, -1}}};

class HostSheetSolver final : public SheetSolver {
 public:
  explicit HostSheetSolver(const SheetSetup& setup)
      : grid_(setup.grid),
        potential_(setup.cell.potential),
        cell_(setup.cell.graph, setup.cell.next, batch),
        states_(setup.stateCount() + 1, std::vector<double>(grid_.nodeCount())),
        nextPotential_(grid_.nodeCount()) {}

  void configure(const StepSettings& settings) override {
    settings_ = settings;
    cell_.setUniforms(settings.constants, settings.step);
  }

  void setLinks(std::span<const std::uint8_t> links) override { links_.assign(links.begin(), links.end()); }

  void setSampledNodes(std::span<const NodeIndex, sampleCount> nodes) override {
    sampled_.assign(nodes.begin(), nodes.end());
  }

  void writeState(std::size_t state, std::span<const double> values) override {
    std::ranges::copy(values, states_[state].begin());
  }

  std::vector<double> readState(std::size_t state) override { return states_[state]; }

  void step(int count) override {
#pragma omp parallel
    {
      Evaluator cell = cell_;
      for (int i = 0; i < count; ++i) {
#pragma omp for schedule(static)
        for (std::size_t first = 0; first < grid_.nodeCount(); first += batch) stepBatch(cell, first);
#pragma omp single
        states_[0].swap(nextPotential_);
      }
    }
  }

  void stimulate(const Region& region, double amount, double ceiling) override {
    region.forEachNode(grid_, [&](std::size_t node) {
      double& v = states_[0][node];
      if (isTissue(node) && v < ceiling) v = std::min(v + amount, ceiling);
    });
  }

  void observe() override {
    const std::vector<double>& v = states_[0];
    std::vector<double>& lag = states_.back();
    Observation seen;
    for (const NodeIndex node : sampled_) seen.potentials.push_back(v[grid_.nodeAt(node.x, node.y)]);
    for (int y = 0; y < grid_.ny; ++y) {
      for (int x = 0; x < grid_.nx; ++x) {
        const std::size_t node = grid_.nodeAt(x, y);
        const bool sane = std::abs(potential_.toMillivolts(v[node])) < blowUpMillivolts;
        if (!sane && !seen.blownUp) seen.blownUp = {x, y};
        if ((links_[node] & link::northEast) == 0) continue;
        if (const auto tip = tipInSquare(x, y, corners(v, x, y), corners(lag, x, y)))
          seen.tips.push_back(*tip);
      }
    }
    for (std::size_t node = 0; node < v.size(); ++node)
      lag[node] += settings_.lagWeight * (v[node] - lag[node]);
    observations_.push_back(std::move(seen));
  }

  std::vector<Observation> takeObservations() override { return std::exchange(observations_, {}); }

  std::shared_ptr<const Field> field(std::size_t state, double offset, double factor) override {
    std::vector<float> values(grid_.nodeCount());
    for (std::size_t node = 0; node < values.size(); ++node) {
      values[node] =
          isTissue(node) ? static_cast<float>(offset + factor * states_[state][node]) : std::nanf("");
    }
    return std::make_shared<HostField>(std::move(values));
  }

  Statistics statistics() const override {
    const std::size_t arrayBytes = grid_.nodeCount() * sizeof(double);
    return {.stateBytes = (states_.size() - 1) * arrayBytes,
            .solverBytes = (states_.size() + 1) * arrayBytes + links_.size(),
            .method = "double precision, interpreted"};
  }

 private:
  bool isTissue(std::size_t node) const { return (links_[node] & link::squares) != 0; }

  void stepBatch(Evaluator& cell, std::size_t first) {
    const std::size_t count = std::min(batch, grid_.nodeCount() - first);
    const std::size_t cellStates = states_.size() - 1;
    for (std::size_t state = 0; state < cellStates; ++state) {
      std::copy_n(&states_[state][first], count, cell.input(Op::State, state).begin());
    }
    std::ranges::transform(std::span(links_).subspan(first, count), cell.input(Op::Open).begin(),
                           [](std::uint8_t links) { return (links & link::blocked) != 0 ? 0.0 : 1.0; });
    cell.run();
    for (std::size_t i = 0; i < count; ++i)
      nextPotential_[first + i] = cell.output(0)[i] + diffusion(first + i);
    for (std::size_t state = 1; state < cellStates; ++state) {
      std::copy_n(cell.output(state).begin(), count, &states_[state][first]);
    }
  }

  /// Each conducting square exchanges charge among its corners and holds a quarter of each one's
  /// capacitance. So nothing crosses an edge, and four squares add up to the nine-point stencil.
  double diffusion(std::size_t node) const {
    const double* v = &states_[0][node];
    double flux = 0;
    for (const auto [bit, x, y] : squaresAroundANode) {
      if ((links_[node] & bit) == 0) continue;
      const int row = y * grid_.nx;
      flux += settings_.xx * (v[x] - *v) + settings_.yy * (v[row] - *v) +
              x * y * settings_.xy * (v[row + x] - *v);
    }
    const int squares = std::popcount<unsigned>(links_[node] & link::squares);
    return squares == 0 ? 0 : 2 * flux / squares;
  }

  Corners corners(const std::vector<double>& values, int x, int y) const {
    const auto at = [&](int i, int j) { return values[grid_.nodeAt(x + i, y + j)] - settings_.tipLevel; };
    return {at(0, 0), at(1, 0), at(1, 1), at(0, 1)};
  }

  Grid grid_;
  PotentialScale potential_;
  Evaluator cell_;
  StepSettings settings_;
  std::vector<std::vector<double>> states_;
  std::vector<double> nextPotential_;
  std::vector<std::uint8_t> links_;
  std::vector<NodeIndex> sampled_;
  std::vector<Observation> observations_;
};

}  // namespace

std::unique_ptr<SheetSolver> makeHostSheetSolver(const SheetSetup& setup) {
  return std::make_unique<HostSheetSolver>(setup);
}

}  // namespace rotorlab
