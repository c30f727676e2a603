#pragma once

#include "core/calcium/whole_cell/release_model.h"
#include "core/simulation/simulation.h"
#include "core/support/philox.h"

namespace rotorlab {

/// What a field shows: a factor times an array, or times one of the eight from there on, as the voxel's
/// corner says.
struct ShownArray {
  std::size_t first = 0;
  bool isOfVoxels = true;
  double factor = 1;
};

/// Steps a lattice of release units by forward Euler, and draws the transitions of their receptors one by
/// one.
class ReleaseSolver {
 public:
  virtual ~ReleaseSolver() = default;

  virtual void configure(const ReleaseModel& model) = 0;
  /// A state is laid out as UnitLattice::placeOf() says.
  virtual void load(const std::vector<double>& state) = 0;
  virtual std::vector<double> state() = 0;

  /// Steps are numbered from 1 at the start of the run, since their random numbers are keyed on that.
  virtual void step(std::uint64_t first, int count, double duration) = 0;

  /// For each array, its sum over each plane of units across x.
  virtual std::vector<double> planeSums() = 0;
  virtual void setSampledPlaces(const std::vector<std::int32_t>& places) = 0;
  virtual std::vector<double> samples() = 0;

  /// On UnitLattice::shownGrid().
  virtual std::shared_ptr<const Field> field(const ShownArray& shown) = 0;
  virtual Statistics statistics() const = 0;
};

std::unique_ptr<ReleaseSolver> makeHostReleaseSolver(const UnitLattice& lattice, std::uint64_t seed);

/// The random numbers of one transition.
struct TransitionDraw {
  /// `number` counts the unit's transitions within the step.
  TransitionDraw(std::uint64_t seed, std::size_t unit, std::uint64_t step, std::uint32_t number) {
    const Words words = philox({lowOf(unit), lowOf(step), highOf(step), number}, {lowOf(seed), highOf(seed)});
    // Single precision holds these exactly, so every solver draws the same.
    const auto uniform = [](std::uint32_t word) { return ((word >> 9) + 0.5) * 0x1p-23; };
    choice = uniform(words[0]);
    clock = -std::log(uniform(words[1]));
  }

  double choice;  ///< Between 0 and 1.
  double clock;   ///< Until the next transition.
};

}  // namespace rotorlab
