#pragma once

#include "core/cardiac/anatomy/coupling.h"
#include "core/cardiac/cell/wave_speed.h"

namespace rotorlab {

/// How fast plane waves run on the grid or the mesh of one region, without running the tissue.
///
/// In a plane wave, all that matters of a pair of neighbours is their conductance and how far apart they are
/// along the wave. So the conductances of a sample of the region's elements, each seen along its own fibre or
/// across it, are pooled by that distance, and make one fine cable whose nodes reach several neighbours. On a
/// grid this is the tissue's own equation. On an irregular mesh it is that of the mean node.
class PlaneWaves {
 public:
  /// A solid has two ways across its fibres, and Across stands for their geometric mean.
  enum class Way : std::uint8_t { Along, Across };
  struct Diffusion {
    double along = 0;  ///< mm²/ms
    double across = 0;
  };

  /// `cells` must outlive it. A region without any tissue, which can be painted, takes a sample of all.
  PlaneWaves(const Coupling& coupling, Label region, const CellType& cells, const Parameters& parameters);

  const std::vector<double>& constants() const { return speed_.constants(); }
  /// False for a cable, and for lines.
  bool hasAcross() const { return pools_[1].spacing > 0; }

  /// In mm/ms, and 0 if no wave gets through. `coarsening` multiplies all edges, and a step of 0 is the limit
  /// of short ones. With `isKept`, the answer is cached on disk.
  double speed(Way way, Diffusion diffusion, double step, double coarsening = 1, bool isKept = true);
  /// The two speeds across, the lower first. They differ where the fibres lie at a slant to a coarse grid.
  std::pair<double, double> speedsAcross(Diffusion diffusion, double step);
  /// Without any error of the grid or the step.
  double trueSpeed(double diffusion);

 private:
  /// The shares of CablePlan, for a diffusion of 1 in all directions, and of 1 along the fibres only.
  struct Pool {
    double spacing = 0;
    std::vector<double> isotropic;
    std::vector<double> alongFibres;
  };

  double speedIn(const Pool& pool, Diffusion diffusion, double step, double coarsening, bool isKept);

  const CellType* cells_;
  std::string scheme_;
  WaveSpeed speed_;
  std::array<Pool, 3> pools_;  ///< Along, and the two ways across.
};

}  // namespace rotorlab
