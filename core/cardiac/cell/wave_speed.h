#pragma once

#include <map>

#include "core/cardiac/cell/cell_type.h"

namespace rotorlab {

/// How fast a plane wave runs through resting cells, as a function of the spacing and the step. It is
/// measured in a short Cable, with the tissue's own scheme. Spacings and speeds are for CablePlan::diffusion.
class WaveSpeed {
 public:
  /// `cells` must outlive it.
  WaveSpeed(const CellType& cells, std::vector<double> constants);

  const std::vector<double>& constants() const { return constants_; }

  /// In mm/ms, and 0 if no wave gets through. Values finer than any that are measured are extrapolated, so
  /// at(0, 0) is the true speed.
  double at(double spacing, double step);

  /// The same in a cable whose nodes are joined as CablePlan::shares says. It stands for a plane wave in a
  /// mesh, or at a slant to a grid. A step that would be unstable is shortened.
  double at(double spacing, double step, const std::vector<double>& shares);

 private:
  bool canMeasure() const;
  double measured(double spacing, double step, const std::vector<double>& shares) const;

  const CellType* cells_;
  std::vector<double> constants_;
  double riseTime_;
  double frontWidth_;
  double finestStep_;
  std::map<std::pair<double, double>, double> known_;
};

}  // namespace rotorlab
