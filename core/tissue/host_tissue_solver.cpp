#include <algorithm>
#include <cmath>

#include "core/cell/evaluator.h"
#include "core/tissue/tissue_solver.h"

namespace rotorlab {
namespace {

class HostTissueSolver final : public TissueSolver {
 public:
  explicit HostTissueSolver(std::shared_ptr<const TissueSetup> setup) : setup_(std::move(setup)) {}

  void configure(const TissueSettings& settings) override { settings_ = settings; }

  void load(const Coupling& coupling, const TissueState& state) override {
    regions_ = coupling.regions();
    width_ = coupling.neighbours().size();
    matrix_ = coupling.matrix(0, regions_.size(), 1);
    arrays_ = state.arrays;
    next_ = arrays_[TissueState::potential];
    nodesOf_.clear();
    for (std::size_t node = 0; node < regions_.size(); ++node) {
      if (regions_[node] != 0) nodesOf_[regions_[node]].push_back(node);
    }
    sampled_.clear();
    stimuli_.clear();
  }

  TissueState state() override { return {arrays_}; }
  void setSampledNodes(const std::vector<std::int32_t>& nodes) override {
    sampled_.assign(nodes.begin(), nodes.end());
  }
  void setStimuli(const std::vector<NodeStimulus>& stimuli) override { stimuli_ = stimuli; }

  TissueObservation advance(double time, int steps) override {
#pragma omp parallel
    {
      std::map<std::uint8_t, Evaluator> cells;
      for (const auto& [region, constants] : settings_.constants) {
        const CellProgram& program = setup_->cells.at(region).program();
        cells.try_emplace(region, program.graph, program.next, batch)
            .first->second.setUniforms(constants, settings_.step);
      }
      for (int step = 0; step < steps; ++step) {
        for (const auto& entry : nodesOf_) {
          const std::span<const std::size_t> nodes = entry.second;
#pragma omp for schedule(static)
          for (std::size_t first = 0; first < nodes.size(); first += batch) {
            stepBatch(cells.at(entry.first), setup_->cells.at(entry.first).program(),
                      nodes.subspan(first, std::min(batch, nodes.size() - first)));
          }
        }
#pragma omp single
        finishStep(time + step * settings_.step);
      }
    }
    return observe(time);
  }

  std::shared_ptr<const Field> field(std::size_t array) override {
    std::vector<float> values(regions_.size(), NAN);
    for (const auto& [region, nodes] : nodesOf_) {
      if (array > TissueState::activation && !setup_->hasMainModel(region)) continue;
      for (const std::size_t node : nodes) values[node] = static_cast<float>(arrays_[array][node]);
    }
    return std::make_shared<HostField>(std::move(values));
  }

  Interior interior() override { return {}; }

  Statistics statistics() const override {
    const std::size_t array = regions_.size() * sizeof(double);
    return {.stateBytes = array * setup_->mostStates(),
            .solverBytes = array * (arrays_.size() + 2) +
                           matrix_.weights.size() * (sizeof(double) + sizeof(std::int32_t)),
            .method = "double precision, host solver with an interpreted cell model"};
  }

 private:
  static constexpr std::size_t batch = 32;

  void stepBatch(Evaluator& cell, const CellProgram& program, std::span<const std::size_t> nodes) {
    const std::vector<double>& v = arrays_[TissueState::potential];
    std::ranges::transform(nodes, cell.input(Op::State, 0).begin(),
                           [&](std::size_t node) { return program.potential.fromMillivolts(v[node]); });
    for (std::size_t state = 1; state < program.next.size(); ++state) {
      const std::vector<double>& values = arrays_[TissueState::ofCellState(state)];
      std::ranges::transform(nodes, cell.input(Op::State, state).begin(),
                             [&](std::size_t node) { return values[node]; });
    }
    cell.run();
    for (std::size_t lane = 0; lane < nodes.size(); ++lane) {
      const std::size_t node = nodes[lane];
      double flux = 0;
      for (std::size_t entry = node * width_; entry < (node + 1) * width_; ++entry) {
        flux += matrix_.weights[entry] * (v[static_cast<std::size_t>(matrix_.columns[entry])] - v[node]);
      }
      next_[node] = program.potential.toMillivolts(cell.output(0)[lane]) + settings_.coupling * flux;
      for (std::size_t state = 1; state < program.next.size(); ++state)
        arrays_[TissueState::ofCellState(state)][node] = cell.output(state)[lane];
    }
  }

  void finishStep(double start) {
    for (const NodeStimulus& stimulus : stimuli_) {
      for (const std::int32_t node : stimulus.nodes) {
        double& v = next_[static_cast<std::size_t>(node)];
        if (v < stimulus.ceiling) v = std::min(v + stimulus.amount, stimulus.ceiling);
      }
    }
    std::vector<double>& v = arrays_[TissueState::potential];
    const double level = settings_.activationLevel;
    for (std::size_t node = 0; node < v.size(); ++node) {
      if (v[node] < level && next_[node] >= level) {
        arrays_[TissueState::activation][node] =
            start + settings_.step * (level - v[node]) / (next_[node] - v[node]);
      }
    }
    v.swap(next_);
  }

  TissueObservation observe(double start) {
    const std::vector<double>& v = arrays_[TissueState::potential];
    const std::vector<double>& activation = arrays_[TissueState::activation];
    std::vector<double>& lag = arrays_[TissueState::lag];
    TissueObservation seen;
    for (const std::size_t node : sampled_) {
      seen.potentials.push_back(v[node]);
      seen.activations.push_back(activation[node]);
    }
    for (std::size_t node = 0; node < v.size(); ++node) {
      if (regions_[node] == 0) continue;
      lag[node] += settings_.lagWeight * (v[node] - lag[node]);
      if (v[node] >= settings_.excitedLevel) ++seen.excitedNodes;
      seen.someFired = seen.someFired || activation[node] >= start;
      if (!seen.blownUp && !(std::abs(v[node]) < blowUpMillivolts)) seen.blownUp = node;
    }
    return seen;
  }

  std::shared_ptr<const TissueSetup> setup_;
  TissueSettings settings_;
  std::vector<std::uint8_t> regions_;
  std::map<std::uint8_t, std::vector<std::size_t>> nodesOf_;
  std::size_t width_ = 0;
  EllMatrix matrix_;
  std::vector<std::vector<double>> arrays_;
  std::vector<double> next_;
  std::vector<std::size_t> sampled_;
  std::vector<NodeStimulus> stimuli_;
};

}  // namespace

std::size_t TissueSetup::mostStates() const {
  std::size_t most = 0;
  for (const auto& entry : cells) most = std::max(most, entry.second.model().states.size());
  return most;
}

std::unique_ptr<TissueSolver> makeHostTissueSolver(std::shared_ptr<const TissueSetup> setup) {
  return std::make_unique<HostTissueSolver>(std::move(setup));
}

}  // namespace rotorlab
