#pragma once

#include <optional>
#include <string>

#include "core/cardiac/stepping/tissue_setup.h"
#include "core/cardiac/tissue/plane_waves.h"
#include "core/simulation/snapshot.h"
#include "core/simulation/solver_parameters.h"

namespace rotorlab {

/// Estimates by how much the grid and the time step slow a tissue's waves, and warns if that is more than the
/// user accepts. It looks where the error is largest: across the fibres, in the plain tissue and in the
/// region with the narrowest front. Speeds that the user has stated count as right.
class SpeedError {
 public:
  static void declare(ParameterReader& reader);

  /// `setup` must outlive it.
  explicit SpeedError(const TissueSetup& setup);

  /// Returns a warning, unless the error is accepted or the user has heard of one nearly as large.
  std::optional<std::string> estimate(const Parameters& parameters, const Coupling& coupling, double step);

  /// The largest estimate so far. It is 100 for a wave that the grid blocks, and NaN for cells that carry
  /// none.
  double worstPercent() const { return 100 * worst_; }

  void save(Snapshot& snapshot) const;
  void restore(const Snapshot& snapshot);

 private:
  /// A plane wave in one region.
  struct Wave {
    Label region = 0;
    double diffusion = 0;
    double anisotropy = 1;  ///< If it is above 1, the wave runs across the fibres.
    double error = NAN;     ///< The share of its true speed that it lacks.
  };

  std::vector<Wave> wavesToWatch(const Parameters& parameters, const Coupling& coupling);
  /// Makes sure that planeWaves_ has the region, with its present constants.
  void samplePlaneWaves(Label region, const Parameters& parameters, const Coupling& coupling);
  std::string cureOnMesh(const Wave& wave, const Parameters& parameters, double step);
  double errorOf(const Wave& wave, const Parameters& parameters, double spacing, double step);
  std::string cureOf(const Wave& wave, const Parameters& parameters, double step);
  std::string warningOf(const Wave& wave, const Parameters& parameters, double step);

  const TissueSetup* setup_;
  double spatialFactor_ = 1;
  std::map<Label, WaveSpeed> speeds_;       ///< On a grid,
  std::map<Label, PlaneWaves> planeWaves_;  ///< and on a mesh.
  bool isAtStart_ = true;
  double told_ = 0;
  double worst_ = NAN;
};

}  // namespace rotorlab
