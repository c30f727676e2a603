#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/calcium/calcium_solver.h"

namespace rotorlab {
namespace {

class HostCalciumSolver final : public CalciumSolver {
 public:
  HostCalciumSolver(std::shared_ptr<const Discretisation> nodes, const Chemistry& chemistry)
      : nodes_(std::move(nodes)),
        chemistry_(chemistry),
        now_(nodes_->volumes.size(), chemistry.atRest()),
        next_(now_) {}

  void configure(const Chemistry& chemistry) override { chemistry_ = chemistry; }
  void setRelease(const std::vector<double>& rates) override { release_ = rates; }
  void setSampledNodes(const std::vector<std::int32_t>& nodes) override { sampled_ = nodes; }

  void step(double duration, const Drive& drive) override {
#pragma omp parallel for
    for (std::size_t node = 0; node < now_.size(); ++node) {
      if (nodes_->volumes[node] > 0) next_[node] = stepped(node, duration, drive);
    }
    now_.swap(next_);
  }

  CalciumObservation observe() override {
    const Amounts rest = chemistry_.atRest();
    const double volume = std::reduce(nodes_->volumes.begin(), nodes_->volumes.end());
    CalciumObservation seen;
    for (std::size_t node = 0; node < now_.size(); ++node) {
      for (std::size_t i = 0; i < amount::count; ++i) {
        seen.rise[i] += (now_[node][i] - rest[i]) * (nodes_->volumes[node] / volume);
        seen.isValid = seen.isValid && (i > bufferCount || now_[node][i] >= 0);
      }
    }
    for (const std::int32_t node : sampled_) {
      seen.calcium.push_back(now_[static_cast<std::size_t>(node)][amount::free]);
      seen.dye.push_back(now_[static_cast<std::size_t>(node)][amount::dye]);
    }
    return seen;
  }

  std::shared_ptr<const Field> field(std::size_t index) override {
    std::vector<float> values(now_.size());
    std::ranges::transform(nodes_->standIns, values.begin(), [&](std::int32_t node) {
      return node < 0 ? std::nanf("") : static_cast<float>(now_[static_cast<std::size_t>(node)][index]);
    });
    return std::make_shared<HostField>(std::move(values));
  }

  std::vector<double> state() override {
    std::vector<double> values;
    for (const Amounts& amounts : now_) values.insert(values.end(), amounts.begin(), amounts.end());
    return values;
  }

  std::vector<std::size_t> stateShape() const override { return {now_.size(), amount::count}; }

  std::size_t placeInState(std::size_t index, std::size_t node) const override {
    return node * amount::count + index;
  }

  void load(const std::vector<double>& state) override {
    for (std::size_t i = 0; i < state.size(); ++i) now_[i / amount::count][i % amount::count] = state[i];
  }

  Statistics statistics() const override {
    return {.stateBytes = now_.size() * (1 + bufferCount) * sizeof(double),
            .solverBytes = 2 * now_.size() * sizeof(Amounts) +
                           nodes_->weights.size() * (sizeof(double) + sizeof(std::int32_t)),
            .method = "host solver, double precision"};
  }

 private:
  double fluxOf(const FluxLaw& law, double c) const {
    return law.inflow - law.loss * c - law.pump * c / (chemistry_.pumpAffinity + c) -
           law.leak * std::log(std::max(c, leastCalcium) / chemistry_.rest);
  }

  Amounts stepped(std::size_t node, double dt, const Drive& drive) const {
    const Amounts& own = now_[node];
    const double c = own[amount::free];

    // What would change without binding.
    Amounts change{};
    for (std::size_t link = node * nodes_->width; link < (node + 1) * nodes_->width; ++link) {
      const Amounts& other = now_[static_cast<std::size_t>(nodes_->neighbours[link])];
      for (std::size_t i = 0; i < mobileCount; ++i) change[i] += nodes_->weights[link] * (other[i] - own[i]);
    }
    for (std::size_t i = 0; i < mobileCount; ++i) change[i] *= dt * chemistry_.diffusion[i];
    if (nodes_->hasMembrane(node)) {
      change[amount::crossed] = dt *
                                (nodes_->tubuleAreas[node] * fluxOf(drive.tubule, c) +
                                 nodes_->outerAreas[node] * fluxOf(drive.outer, c)) /
                                nodes_->volumes[node];
    }
    if (chemistry_.uptakeRate > 0) change[amount::released] -= dt * chemistry_.netUptake(c);
    if (!release_.empty()) change[amount::released] += dt * release_[node];

    // After linearising, a buffer changes by a part of its own plus `gains` times the change in free calcium.
    double unbound = change[amount::free] + change[amount::crossed] + change[amount::released];
    double capacity = 1;
    std::array<double, bufferCount> gains{};
    for (std::size_t m = 0; m < bufferCount; ++m) {
      const double vacancies = dt * chemistry_.on[m] * (chemistry_.total[m] - own[1 + m]);
      const double damping = 1 / (1 + dt * (chemistry_.off[m] + chemistry_.on[m] * c));
      const double part = damping * (change[1 + m] + vacancies * c - dt * chemistry_.off[m] * own[1 + m]);
      unbound += change[1 + m] - part;
      change[1 + m] = part;
      gains[m] = damping * vacancies;
      capacity += gains[m];
    }
    change[amount::free] = unbound / capacity;
    for (std::size_t m = 0; m < bufferCount; ++m) change[1 + m] += gains[m] * change[amount::free];

    for (std::size_t i = 0; i < amount::count; ++i) change[i] += own[i];
    return change;
  }

  std::shared_ptr<const Discretisation> nodes_;
  Chemistry chemistry_;
  std::vector<Amounts> now_;
  std::vector<Amounts> next_;
  std::vector<double> release_;
  std::vector<std::int32_t> sampled_;
};

}  // namespace

std::unique_ptr<CalciumSolver> makeHostCalciumSolver(std::shared_ptr<const Discretisation> nodes,
                                                     const Chemistry& chemistry) {
  return std::make_unique<HostCalciumSolver>(std::move(nodes), chemistry);
}

}  // namespace rotorlab
