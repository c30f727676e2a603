#include <algorithm>
#include <cmath>
#include <utility>

#include "core/cardiac/cell/model/evaluator.h"
#include "core/cardiac/measure/mesh_rotors.h"
#include "core/cardiac/measure/rotors.h"
#include "core/cardiac/tissue/tissue_solver.h"

namespace rotorlab {

namespace {

class HostTissueSolver final : public TissueSolver {
 public:
  explicit HostTissueSolver(std::shared_ptr<const TissueSetup> setup)
      : setup_(std::move(setup)), arrays_(tissue_array::ofCellState(setup_->mostStates())) {}

  void configure(const TissueSettings& settings) override { settings_ = settings; }

  Fit fitFor(const Coupling& /*coupling*/) const override { return Fit::KeepsArrays; }

  void couple(const Coupling& coupling) override {
    regions_ = coupling.regions();

    matrix_ = coupling.matrix(0, domain().nodeCount(), 1);
    nodesOf_.clear();
    for (std::size_t node = 0; node < domain().nodeCount(); ++node) {
      if (regions_->cellAt(node) != 0) nodesOf_[regions_->cellAt(node)].push_back(node);
    }
    next_ = arrays_[tissue_array::potential];
  }

  void setSampledNodes(const std::vector<std::int32_t>& nodes) override {
    sampled_.assign(nodes.begin(), nodes.end());
  }

  void write(std::size_t array, std::span<const double> values) override {
    arrays_[array].assign(values.begin(), values.end());
    if (array == tissue_array::potential) next_ = arrays_[array];
  }

  std::vector<double> read(std::size_t array) override { return arrays_[array]; }

  void step(double time, int steps, std::span<const Injection> injections) override {
#pragma omp parallel
    {
      std::map<Label, Evaluator> cells;
      for (const auto& entry : nodesOf_) {
        const CellProgram& program = setup_->regions.at(entry.first).program;
        cells.try_emplace(entry.first, program.graph, program.next, batch)
            .first->second.setUniforms(settings_.constants.at(entry.first), settings_.step);
      }
      for (int step = 0; step < steps; ++step) {
        for (const auto& entry : nodesOf_) {
          const std::span<const std::size_t> nodes = entry.second;
#pragma omp for schedule(static)
          for (std::size_t first = 0; first < nodes.size(); first += batch)
            stepBatch(cells.at(entry.first), entry.first,
                      nodes.subspan(first, std::min(batch, nodes.size() - first)));
        }
#pragma omp single
        finishStep(time + step * settings_.step, injections);
      }
    }
  }

  void observe() override {
    const std::vector<double>& v = arrays_[tissue_array::potential];
    std::vector<double>& lag = arrays_[tissue_array::lag];
    Observation seen{.tips = findTips()};
    for (const std::size_t node : sampled_) {
      seen.potentials.push_back(v[node]);
      seen.activations.push_back(arrays_[tissue_array::activation][node]);
    }
    for (std::size_t node = 0; node < v.size(); ++node) {
      lag[node] += settings_.lagWeight * (v[node] - lag[node]);
      if (regions_->isTissue(node) && v[node] >= settings_.frontLevel) ++seen.excitedNodes;
      if (!seen.blownUp && !(std::abs(v[node]) < blowUpMillivolts)) seen.blownUp = node;
    }
    observations_.push_back(std::move(seen));
  }

  std::vector<Observation> takeObservations() override { return std::exchange(observations_, {}); }

  std::shared_ptr<const Field> field(std::size_t array) override {
    std::vector<float> values(domain().nodeCount(), NAN);
    for (const auto& [region, nodes] : nodesOf_) {
      if (array > tissue_array::activation && !setup_->haveSameModel(region, label::tissue)) continue;
      for (const std::size_t node : nodes) {
        if (regions_->isTissue(node)) values[node] = static_cast<float>(arrays_[array][node]);
      }
    }
    return std::make_shared<HostField>(std::move(values));
  }

  Interior interior() override {
    return {.segments = std::make_shared<HostField>(
                findFilaments(domain(), field(tissue_array::potential)->values(),
                              field(tissue_array::lag)->values(), settings_.frontLevel))};
  }

  Statistics statistics() const override {
    const std::size_t array = domain().nodeCount() * sizeof(double);
    return {.stateBytes = array * setup_->mostStates(),
            .solverBytes = array * (arrays_.size() + 2) +
                           matrix_.weights.size() * (sizeof(double) + sizeof(std::int32_t)),
            .method = "double precision, host solver with an interpreted cell model"};
  }

 private:
  static constexpr std::size_t batch = 32;

  const Domain& domain() const { return *setup_->domain; }

  void stepBatch(Evaluator& cell, Label region, std::span<const std::size_t> nodes) {
    const std::size_t states = setup_->regions.at(region).program.next.size();
    const std::vector<double>& v = arrays_[tissue_array::potential];
    for (std::size_t state = 0; state < states; ++state) {
      const std::vector<double>& values = state == 0 ? v : arrays_[tissue_array::ofCellState(state)];
      std::ranges::transform(nodes, cell.input(Op::State, state).begin(),
                             [&](std::size_t node) { return values[node]; });
    }
    std::ranges::transform(nodes, cell.input(Op::Open).begin(), [&](std::size_t node) {
      return (regions_->codes()[node] & node_code::blocked) != 0 ? 0.0 : 1.0;
    });
    cell.run();
    for (std::size_t lane = 0; lane < nodes.size(); ++lane) {
      const std::size_t node = nodes[lane];
      double flux = 0;
      for (auto entry = static_cast<std::size_t>(matrix_.starts[node]);
           entry < static_cast<std::size_t>(matrix_.starts[node + 1]); ++entry)
        flux += matrix_.weights[entry] * (v[static_cast<std::size_t>(matrix_.columns[entry])] - v[node]);
      next_[node] = cell.output(0)[lane] + settings_.diffusion * flux;
      for (std::size_t state = 1; state < states; ++state)
        arrays_[tissue_array::ofCellState(state)][node] = cell.output(state)[lane];
    }
  }

  void finishStep(double start, std::span<const Injection> injections) {
    for (const Injection& injection : injections) {
      for (const std::int32_t node : *injection.nodes) {
        double& v = next_[static_cast<std::size_t>(node)];
        if (v < injection.ceiling) v = std::min(v + injection.amount, injection.ceiling);
      }
    }
    std::vector<double>& v = arrays_[tissue_array::potential];
    const double level = settings_.activationLevel;
    for (std::size_t node = 0; node < v.size() && settings_.needsActivations; ++node) {
      if (v[node] < level && next_[node] >= level)
        arrays_[tissue_array::activation][node] =
            start + settings_.step * (level - v[node]) / (next_[node] - v[node]);
    }
    v.swap(next_);
  }

  std::vector<Tip> findTips() const {
    if (domain().mesh)
      return findTipsOnTriangles(*regions_, arrays_[tissue_array::potential], arrays_[tissue_array::lag],
                                 settings_.frontLevel);
    std::vector<Tip> tips;
    forEachTipSquare(domain(), [&](NodeIndex corner, const std::array<std::int32_t, 4>& nodes) {
      Corners now{};
      Corners lag{};
      for (std::size_t i = 0; i < nodes.size(); ++i) {
        const auto node = static_cast<std::size_t>(nodes[i]);
        if (!regions_->isTissue(node)) return;
        now[i] = arrays_[tissue_array::potential][node] - settings_.frontLevel;
        lag[i] = arrays_[tissue_array::lag][node] - settings_.frontLevel;
      }
      if (const std::optional<Tip> tip = tipInSquare(corner.x, corner.y, now, lag)) tips.push_back(*tip);
    });
    return tips;
  }

  std::shared_ptr<const TissueSetup> setup_;
  TissueSettings settings_;
  std::shared_ptr<const RegionMap> regions_;
  std::map<Label, std::vector<std::size_t>> nodesOf_;

  EllMatrix matrix_;
  std::vector<std::vector<double>> arrays_;
  std::vector<double> next_;
  std::vector<std::size_t> sampled_;
  std::vector<Observation> observations_;
};

}  // namespace

SolverFactory hostTissueSolver(std::shared_ptr<const TissueSetup> setup) {
  return [setup = std::move(setup)](const Coupling& /*coupling*/) {
    return std::make_unique<HostTissueSolver>(setup);
  };
}

}  // namespace rotorlab
