#include <algorithm>
#include <cmath>
#include <utility>

#include "core/cardiac/cell/model/evaluator.h"
#include "core/cardiac/measure/mesh_rotors.h"
#include "core/cardiac/measure/rotors.h"
#include "core/cardiac/stepping/adaptive_steps.h"

namespace rotorlab {

namespace {

class HostTissueSolver final : public TissueSolver {
 public:
  explicit HostTissueSolver(std::shared_ptr<const TissueSetup> setup)
      : setup_(std::move(setup)),
        arrays_(tissue_array::ofCellState(setup_->mostStates())),
        stirredNodes_(setup_) {}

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
    const auto stirred = setup_->isAdaptive ? stirredNodes_.of(injections) : std::nullopt;
    std::map<Label, StepPlan> plans;
    for (const auto& entry : nodesOf_)
      plans[entry.first] = planSteps(steps, stirred ? settings_.longSteps.at(entry.first) : 1);
    isStirred_.assign(domain().nodeCount(), 0);
    outcomes_.resize(domain().nodeCount());
    slowRates_.assign(domain().nodeCount(), NAN);
    for (const NodeList& list : stirred.value_or(std::vector<NodeList>())) {
      for (const std::int32_t node : *list) isStirred_[static_cast<std::size_t>(node)] = 1;
    }
#pragma omp parallel
    {
      Evaluators cells;
      for (int step = 0; step < steps; ++step) {
        for (const auto& entry : plans) {
          for (const StepPass& pass : entry.second[static_cast<std::size_t>(step)])
            takePass(cells, entry.first, pass, time + step * settings_.step);
        }
#pragma omp single
        stimulate(step, time + step * settings_.step, injections);
      }
    }
    if (steps % 2 == 1) arrays_[tissue_array::potential].swap(next_);
  }

  void observe() override {
    const std::vector<double>& v = arrays_[tissue_array::potential];
    std::vector<double>& lag = arrays_[tissue_array::lag];
    Observation seen{.tips = findTips(), .updates = std::exchange(updates_, 0)};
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
  enum class Outcome : std::uint8_t { Stepped, Diffused, TurnedDown };
  using Evaluators = std::map<std::pair<Label, int>, Evaluator>;  ///< By region and length of step.
  using NodesByRegion = std::map<Label, std::vector<std::size_t>>;

  static constexpr std::size_t batch = 32;

  const Domain& domain() const { return *setup_->domain; }

  /// Those that a step reads. It writes those that the next one reads.
  std::vector<double>& potentialsAt(int step) {
    return step % 2 == 1 ? next_ : arrays_[tissue_array::potential];
  }

  /// All threads call it together.
  void takePass(Evaluators& cells, Label region, const StepPass& pass, double start) {
    const PassRule rule = ruleOf(pass, settings_, setup_->regions.at(region));
    const CellProgram& program = setup_->regions.at(region).program;
    const auto made = cells.try_emplace({region, pass.cellLength}, program.graph, program.next, batch);
    Evaluator& cell = made.first->second;
    if (made.second) cell.setUniforms(settings_.constants.at(region), rule.cellStep);
    const std::span<const std::size_t> nodes =
        (pass.pace == Pace::Short && pass.follows ? left_ : nodesOf_).at(region);
#pragma omp for schedule(static)
    for (std::size_t first = 0; first < nodes.size(); first += batch)
      stepBatch(cell, region, nodes.subspan(first, std::min(batch, nodes.size() - first)), pass, rule);
#pragma omp single
    {
      std::vector<std::size_t> left;
      for (const std::size_t node : nodes) {
        if (outcomes_[node] == Outcome::Stepped) ++updates_;
        if (outcomes_[node] == Outcome::TurnedDown) {
          left.push_back(node);
        } else if (!setup_->isAdaptive || isRising(node, pass)) {
          noteFiring(node, pass, start);
        }
      }
      if (pass.pace == Pace::Long) left_[region] = std::move(left);
    }
  }

  bool isRising(std::size_t node, const StepPass& pass) {
    const double rise = potentialsAt(pass.first + 1)[node] - potentialsAt(pass.first)[node];
    return arrays_[tissue_array::lag][node] < settings_.activationLevel ||
           rise > PassRule::clearRise * pass.length * settings_.step;
  }

  void noteFiring(std::size_t node, const StepPass& pass, double start) {
    const double before = potentialsAt(pass.first)[node];
    const double after = potentialsAt(pass.first + 1)[node];
    const double level = settings_.activationLevel;
    if (settings_.needsActivations && before < level && after >= level)
      arrays_[tissue_array::activation][node] =
          start + pass.length * settings_.step * (level - before) / (after - before);
  }

  /// Whether the states that take Euler's step change little enough.
  bool areSteady(Evaluator& cell, Label region, std::size_t lane, double mostShare) const {
    const CellProgram& program = setup_->regions.at(region).program;
    for (std::size_t state = 1; state < program.gates.size(); ++state) {
      const double before = cell.input(Op::State, state)[lane];
      if (!program.gates[state] &&
          !(std::abs(cell.output(state)[lane] - before) <
            mostShare * std::abs(cell.output(state)[lane]) + PassRule::negligibleChange))
        return false;
    }
    return true;
  }

  void stepBatch(Evaluator& cell, Label region, std::span<const std::size_t> nodes, const StepPass& pass,
                 const PassRule& rule) {
    const std::size_t states = setup_->regions.at(region).program.next.size();
    const std::vector<double>& v = potentialsAt(pass.first);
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
      const double reaction = cell.output(0)[lane] - v[node];
      const bool isSteady = pass.pace != Pace::Slow || areSteady(cell, region, lane, rule.mostShare);
      outcomes_[node] = stepPotential(node, isSteady ? reaction : NAN, pass, rule);
      for (std::size_t state = 1; state < states && outcomes_[node] == Outcome::Stepped; ++state)
        arrays_[tissue_array::ofCellState(state)][node] = cell.output(state)[lane];
    }
  }

  /// A `reaction` that is NaN turns the pass down.
  Outcome stepPotential(std::size_t node, double reaction, const StepPass& pass, const PassRule& rule) {
    const std::vector<double>& v = potentialsAt(pass.first);
    double& next = potentialsAt(pass.first + 1)[node];
    double flux = 0;
    for (auto entry = static_cast<std::size_t>(matrix_.starts[node]);
         entry < static_cast<std::size_t>(matrix_.starts[node + 1]); ++entry)
      flux += matrix_.weights[entry] * (v[static_cast<std::size_t>(matrix_.columns[entry])] - v[node]);
    const double diffused = rule.diffusion * flux;
    next = v[node] + reaction + diffused;
    if (pass.pace == Pace::Short) return Outcome::Stepped;
    const bool fits =
        isStirred_[node] == 0 && std::abs(diffused) < rule.mostByDiffusion &&
        (v[node] > PassRule::footLevel || diffused < rule.mostAtFoot) &&
        std::abs(reaction) < (v[node] > PassRule::spikeLevel ? rule.mostInSpike : rule.mostByCurrents);
    double& rate = slowRates_[node];
    if (pass.pace == Pace::Slow && fits) rate = reaction / rule.cellStep;
    if (!std::isnan(rate) && std::abs(diffused) < rule.wakesFrom) {
      next = v[node] + rate * rule.step + diffused;
      return pass.pace == Pace::Slow ? Outcome::Stepped : Outcome::Diffused;
    }
    rate = NAN;
    return fits ? Outcome::Stepped : Outcome::TurnedDown;
  }

  void stimulate(int step, double start, std::span<const Injection> injections) {
    for (const Injection& injection : injections) {
      for (const std::int32_t node : *injection.nodes) {
        double& v = potentialsAt(step + 1)[static_cast<std::size_t>(node)];
        if (v < injection.ceiling) v = std::min(v + injection.amount, injection.ceiling);
        noteFiring(static_cast<std::size_t>(node), {.first = step}, start);
      }
    }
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
  NodesByRegion nodesOf_;

  EllMatrix matrix_;
  std::vector<std::vector<double>> arrays_;
  std::vector<double> next_;
  std::vector<std::size_t> sampled_;
  std::vector<Observation> observations_;

  StirredNodes stirredNodes_;
  std::vector<std::uint8_t> isStirred_;
  std::vector<Outcome> outcomes_;  ///< Of the last pass that took the node.
  std::vector<double> slowRates_;  ///< In mV/ms; NaN unless the node is slow.
  NodesByRegion left_;             ///< By the last long pass.
  double updates_ = 0;
};

}  // namespace

SolverFactory hostTissueSolver(std::shared_ptr<const TissueSetup> setup) {
  return [setup = std::move(setup)](const Coupling& /*coupling*/) {
    return std::make_unique<HostTissueSolver>(setup);
  };
}

}  // namespace rotorlab
