#include <algorithm>
#include <numeric>

#include "core/calcium/whole_cell/release_solver.h"
#include "core/geometry/vectors.h"

namespace rotorlab {
namespace {

/// One step of one unit, from a state into the next.
class UnitStep {
 public:
  UnitStep(const UnitLattice& lattice, const ReleaseModel& model, const std::vector<double>& now,
           std::vector<double>& next, std::size_t unit, double duration)
      : lattice_(&lattice),
        model_(&model),
        now_(&now),
        next_(&next),
        unit_(unit),
        dt_(duration),
        junctional_(model.freeInJunction(old(unit_array::junctionalTotal))) {}

  void stepCalcium() {
    using namespace unit_array;
    const ReleaseModel& model = *model_;
    std::array<double, MobileCount> intoCleft{};
    std::array<double, MobileCount> intoSubmembrane{};
    intoCleft[Free] = model.release(old(openFree) + old(openBound), junctional_, old(cleft));
    double intoJunction = -intoCleft[Free];
    for (std::size_t corner = 0; corner < corners; ++corner) {
      std::array<double, firstFixed> inflow{};
      if (std::ranges::count(homes, corner) > 0) {
        for (std::size_t m = 0; m < MobileCount; ++m) {
          const double home = old(ofVoxel(m, corner));
          const double fromCleft =
              model.cleftVolume * model.cleftToHome * model.mobility[m] * (old(cleft + m) - home);
          const double fromSubmembrane = model.submembraneVolume * model.submembraneToHome *
                                         model.mobility[m] * (old(submembrane + m) - home);
          intoCleft[m] -= fromCleft;
          intoSubmembrane[m] -= fromSubmembrane;
          inflow[m] = fromCleft + fromSubmembrane;
        }
        inflow[network] =
            model.junctionVolume * model.junctionToHome * (junctional_ - old(ofVoxel(network, corner)));
        intoJunction -= inflow[network];
      }
      stepVoxel(corner, inflow);
    }
    for (std::size_t m = 0; m < MobileCount; ++m) {
      for (const int axis : {1, 2}) {
        for (const int way : {-1, 1}) {
          const double own = old(submembrane + m);
          intoSubmembrane[m] += model.submembraneVolume * model.submembraneLink * model.mobility[m] *
                                (beside(submembrane + m, axis, way, outside(m, own)) - own);
        }
      }
    }
    stepSpaces(intoCleft, intoSubmembrane);
    fresh(junctionalTotal) = old(junctionalTotal) + dt_ * intoJunction / model.junctionVolume;
  }

  void stepReceptors(std::uint64_t seed, std::uint64_t step) {
    using namespace unit_array;
    const std::array<double, 8> rates = model_->transitionRates(old(cleft), junctional_);
    std::array counts = {old(closedFree), old(openFree), old(closedBound), old(openBound)};
    double ticking = old(unit_array::clock);
    double left = dt_;
    for (std::uint32_t number = 0;; ++number) {
      std::array<double, 8> sums{};
      for (std::size_t i = 0; i < sums.size(); ++i)
        sums[i] = (i > 0 ? sums[i - 1] : 0) + counts[i / 2] * rates[i];
      if (!(ticking < sums.back() * left)) {
        fresh(unit_array::clock) = ticking - sums.back() * left;
        break;
      }
      left -= ticking / sums.back();
      const TransitionDraw draw(seed, unit_, step, number);
      const auto chosen =
          static_cast<std::size_t>(std::ranges::lower_bound(sums, draw.choice * sums.back()) - sums.begin());
      // The states are numbered so that opening flips the first bit, and binding the second.
      counts.at(chosen / 2) -= 1;
      counts.at((chosen / 2) ^ (1 + chosen % 2)) += 1;
      ticking = draw.clock;
    }
    for (std::size_t i = 0; i < counts.size(); ++i) fresh(closedFree + i) = counts[i];
  }

 private:
  double old(std::size_t array) const { return (*now_)[lattice_->placeOf(array, unit_)]; }
  double& fresh(std::size_t array) { return (*next_)[lattice_->placeOf(array, unit_)]; }

  /// What lies beyond the cell's surface. A value equal to one's own closes it.
  double outside(std::size_t quantity, double own) const {
    return model_->hasBath > 0 && quantity < unit_array::MobileCount ? model_->bath[quantity] : own;
  }

  double beside(std::size_t array, int axis, int way, double ifOutside) const {
    glm::ivec3 at = vectorOf(lattice_->units.indexOf(unit_));
    at[axis] += way;
    return lattice_->units.contains(nodeOf(at))
               ? (*now_)[lattice_->placeOf(array, lattice_->units.nodeAt(nodeOf(at)))]
               : ifOutside;
  }

  double diffusion(std::size_t quantity, std::size_t corner, const std::array<double, 3>& links) const {
    const double own = old(unit_array::ofVoxel(quantity, corner));
    double sum = 0;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const std::size_t other = unit_array::ofVoxel(quantity, corner ^ (1U << axis));
      const int way = (corner >> axis & 1U) == 1 ? 1 : -1;
      sum += links[axis] *
             (old(other) + beside(other, static_cast<int>(axis), way, outside(quantity, own)) - 2 * own);
    }
    return sum;
  }

  /// `inflow` is the amount of each mobile quantity that the unit gives the voxel in a millisecond.
  void stepVoxel(std::size_t corner, const std::array<double, unit_array::firstFixed>& inflow) {
    using namespace unit_array;
    const ReleaseModel& model = *model_;
    const auto was = [&](std::size_t quantity) { return old(ofVoxel(quantity, corner)); };
    const auto arriving = [&](std::size_t m) {
      return model.mobility[m] * diffusion(m, corner, model.cytosolLinks) + inflow[m] / model.voxelVolume;
    };
    const double pumped = model.uptake(was(Free), was(network));
    double rate = arriving(Free) + arriving(Atp) - pumped;
    for (const std::size_t m : {Dye, Egta}) {
      const double binding = model.spaceBuffers[m - 1].rate(was(Free), was(m));
      fresh(ofVoxel(m, corner)) = was(m) + dt_ * (arriving(m) + binding);
      rate -= binding;
    }
    for (std::size_t bound = firstFixed; bound < myosinMagnesium; ++bound) {
      const double binding = model.fixedBuffers[bound - firstFixed].rate(
          was(Free), was(bound), bound == myosinCalcium ? was(myosinMagnesium) : 0);
      fresh(ofVoxel(bound, corner)) = was(bound) + dt_ * binding;
      rate -= binding;
    }
    fresh(ofVoxel(myosinMagnesium, corner)) =
        was(myosinMagnesium) +
        dt_ * model.fixedBuffers.back().rate(model.magnesium, was(myosinMagnesium), was(myosinCalcium));
    const double withAtp = was(Free) + was(Atp) + dt_ * rate;
    fresh(ofVoxel(Free, corner)) = model.freeInVoxel(withAtp);
    fresh(ofVoxel(Atp, corner)) = withAtp - model.freeInVoxel(withAtp);
    fresh(ofVoxel(network, corner)) =
        was(network) + dt_ * (diffusion(network, corner, model.networkLinks) +
                              (inflow[network] + pumped * model.voxelVolume) / model.networkVolume);
  }

  /// The cleft and the submembrane space take short steps, while what flows into them from elsewhere is held.
  void stepSpaces(const std::array<double, unit_array::MobileCount>& intoCleft,
                  const std::array<double, unit_array::MobileCount>& intoSubmembrane) {
    using namespace unit_array;
    const ReleaseModel& model = *model_;
    std::array<double, 2 * perSpace> values{};
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = old(cleft + i);
    for (int substep = 0; substep < ReleaseModel::substeps; ++substep) {
      std::array<double, 2 * perSpace> rates{};
      for (std::size_t m = 0; m < MobileCount; ++m) {
        const double crossing = model.cleftVolume * model.cleftToSubmembrane * model.mobility[m] *
                                (values[m] - values[perSpace + m]);
        rates[m] = (intoCleft[m] - crossing) / model.cleftVolume;
        rates[perSpace + m] = (intoSubmembrane[m] + crossing) / model.submembraneVolume;
      }
      for (const std::size_t free : {std::size_t{0}, perSpace}) {
        for (std::size_t bound = Atp; bound < perSpace; ++bound) {
          const double binding = model.spaceBuffers[bound - 1].rate(values[free], values[free + bound]);
          rates[free + bound] += binding;
          rates[free] -= binding;
        }
      }
      for (std::size_t i = 0; i < values.size(); ++i) values[i] += dt_ / ReleaseModel::substeps * rates[i];
    }
    for (std::size_t i = 0; i < values.size(); ++i) fresh(cleft + i) = values[i];
  }

  const UnitLattice* lattice_;
  const ReleaseModel* model_;
  const std::vector<double>* now_;
  std::vector<double>* next_;
  std::size_t unit_;
  double dt_;
  double junctional_;
};

class HostReleaseSolver final : public ReleaseSolver {
 public:
  HostReleaseSolver(UnitLattice lattice, std::uint64_t seed) : lattice_(std::move(lattice)), seed_(seed) {}

  void configure(const ReleaseModel& model) override { model_ = model; }
  void load(const std::vector<double>& state) override { next_ = now_ = state; }
  std::vector<double> state() override { return now_; }

  void step(std::uint64_t first, int count, double duration) override {
    const std::size_t units = lattice_.unitCount();
    for (std::uint64_t step = first; step < first + static_cast<std::uint64_t>(count); ++step) {
#pragma omp parallel for if (units > 200)
      for (std::size_t unit = 0; unit < units; ++unit) {
        UnitStep unitStep(lattice_, model_, now_, next_, unit, duration);
        unitStep.stepCalcium();
        unitStep.stepReceptors(seed_, step);
      }
      std::swap(now_, next_);
    }
  }

  std::vector<double> planeSums() override {
    const auto planes = static_cast<std::size_t>(lattice_.units.nx);
    std::vector<double> sums(unit_array::count * planes);
    for (std::size_t place = 0; place < now_.size(); ++place)
      sums[place / lattice_.unitCount() * planes + place % planes] += now_[place];
    return sums;
  }

  void setSampledPlaces(const std::vector<std::int32_t>& places) override { sampled_ = places; }
  std::vector<double> samples() override {
    std::vector<double> values(sampled_.size());
    std::ranges::transform(sampled_, values.begin(),
                           [&](std::int32_t place) { return now_[static_cast<std::size_t>(place)]; });
    return values;
  }

  std::shared_ptr<const Field> field(const ShownArray& shown) override {
    const Grid grid = lattice_.shownGrid();
    std::vector<float> values(grid.nodeCount());
    forEachNodeOf(grid, [&](glm::ivec3 at, std::size_t node) {
      const auto valueAt = [&](int x) {
        const std::size_t place = lattice_.placeOfVoxel(0, {x, at.y, at.z});
        return now_[lattice_.placeOf(shown.first, shown.isOfVoxels ? place : place % lattice_.unitCount())];
      };
      const double along = at.x * grid.spacing / UnitLattice::voxelSize.x;
      const int left = std::min(static_cast<int>(along), lattice_.voxels().x - 2);
      values[node] =
          static_cast<float>(shown.factor * std::lerp(valueAt(left), valueAt(left + 1), along - left));
    });
    return std::make_shared<HostField>(std::move(values));
  }

  Statistics statistics() const override {
    const std::size_t bytes = now_.size() * sizeof(double);
    return {.stateBytes = bytes, .solverBytes = 2 * bytes, .method = "host solver, double precision"};
  }

 private:
  UnitLattice lattice_;
  std::uint64_t seed_;
  ReleaseModel model_;
  std::vector<double> now_;
  std::vector<double> next_;
  std::vector<std::int32_t> sampled_;
};

}  // namespace

std::unique_ptr<ReleaseSolver> makeHostReleaseSolver(const UnitLattice& lattice, std::uint64_t seed) {
  return std::make_unique<HostReleaseSolver>(lattice, seed);
}

}  // namespace rotorlab
