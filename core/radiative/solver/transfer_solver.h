#pragma once

#include <numbers>

#include "core/radiative/solver/ray_path.h"
#include "core/radiative/solver/rays.h"
#include "core/simulation/simulation.h"
#include "core/support/linear_system.h"

namespace rotorlab {

/// Which approximation of Lambda is used to solve for a correction.
enum class Splitting : std::uint8_t { Nothing, Diagonal, Neighbours };

/// A fixed count makes each iteration the same linear map, as acceleration assumes.
inline constexpr int jacobiSweeps = 16;

/// How many earlier iterations acceleration may draw on.
inline constexpr std::size_t longestHistory = 8;

/// The arrays of a solver, with a value for each voxel. A slot holds one iteration's correction, and the
/// source function that came of it.
namespace stored {
inline constexpr std::size_t meanIntensity = 0;
inline constexpr std::size_t source = 1;
inline constexpr std::size_t count = 2 + 2 * (longestHistory + 1);
constexpr std::size_t correctionIn(std::size_t slot) {
  return 2 + 2 * slot;
}
constexpr std::size_t sourceIn(std::size_t slot) {
  return 3 + 2 * slot;
}
}  // namespace stored

/// In the order of the fields.
enum class Shown : std::uint8_t { MeanIntensity, Source, OverThermal, Extinction };

/// In a cell thicker than this, J - B is lost in rounding, and absorption is taken as extinction times J - S,
/// to which it converges.
inline constexpr double thickCell = 10;

/// Means over one plane, except for the last three members, which are extremes.
struct PlaneTally {
  double meanIntensity = 0;
  double source = 0;
  double sunlight = 0;   ///< The direct beam's part of the mean intensity.
  double absorbed = 0;   ///< Absorption minus emission, per unit of height.
  double exchanged = 0;  ///< The mean of its absolute value.
  double lowestIntensity = HUGE_VAL;
  double highestIntensity = -HUGE_VAL;
  double largestSource = 0;
};

struct Tally {
  std::vector<PlaneTally> planes;
  std::array<double, 2> diffuseFlux{};  ///< Upwards, through the bottom and the top.
};

struct CorrectionFit {
  double change = 0;    ///< The largest correction, over the largest source function round its voxel.
  LinearSystem system;  ///< The normal equations of the best mixture.
};

/// The parts of an accelerated Lambda iteration, on arrays that stay where the solver keeps them.
class TransferSolver {
 public:
  virtual ~TransferSolver() = default;

  virtual void setMedium(std::shared_ptr<const Medium> medium, Tracing tracing) = 0;
  virtual void write(std::size_t array, const std::vector<double>& values) = 0;
  virtual std::vector<double> read(std::size_t array) = 0;

  /// Finds the mean intensity from the source function.
  virtual Tally solveFormally() = 0;

  /// Corrects the source function after a formal solution, and keeps the result in a slot.
  virtual void correct(Splitting splitting, std::size_t slot) = 0;

  /// Measures a slot's correction, and fits it with those of earlier slots. Each voxel's correction is
  /// divided by a scale of at least `leastScale`.
  virtual CorrectionFit compare(std::size_t slot, const std::vector<std::size_t>& earlier,
                                double leastScale) = 0;

  /// Moves the source function towards those of earlier slots, by so much of the way to each.
  virtual void mix(const std::vector<std::size_t>& earlier, const std::vector<double>& shares) = 0;

  /// The Eddington flux along an axis, without the direct beam; or for axis 3, that beam's mean intensity.
  virtual std::vector<double> moment(int axis) = 0;

  /// 1 - Lambda*, in 27 arrays: the coupling to the neighbour at (i, j, k) is number 13 + i + 3 j + 9 k, and
  /// number 13 itself is what escapes.
  virtual std::vector<double> approximateOperator() = 0;

  /// The intensity that leaves each column of the top, or the bottom, in a direction. It is only for a
  /// lattice that repeats.
  virtual std::vector<float> emergentImage(Point direction, const Band& band) = 0;

  virtual std::shared_ptr<const Field> field(Shown shown) = 0;
  virtual Statistics statistics() const = 0;
};

std::unique_ptr<TransferSolver> makeHostTransferSolver(Lattice lattice, std::vector<Ray> rays);

/// The steps in which an emergent ray crosses the thickest layer.
inline int imageStepsFor(const Lattice& lattice, Point direction) {
  return static_cast<int>(std::ceil(std::min(2 * longestCrossing(lattice, direction), 256.0)));
}

/// The beam as a ray, whose intensity is its flux.
inline Ray sunRay(const Medium& medium) {
  return {medium.sunDirection, std::numbers::inv_pi / 4};
}

}  // namespace rotorlab
