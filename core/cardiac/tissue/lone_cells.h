#pragma once

#include <map>
#include <vector>

#include "core/cardiac/measure/instrument.h"
#include "core/cardiac/stepping/tissue_setup.h"

namespace rotorlab {

/// Finds where the cells of a tissue rest and peak, from one beat of each kind on its own. A constant that
/// varies in space is tried at a few values over its range.
class LoneCellSurvey {
 public:
  /// It beats a region's cell again only if its constants have changed.
  LoneCells of(const TissueSetup& setup, const RegionMap& regions,
               const std::map<Label, std::vector<double>>& constants);

 private:
  struct Levels {
    double rest = NAN;
    double peak = NAN;
    bool restIsAssumed = false;

    double repolarised() const { return rest + 0.1 * (peak - rest); }
  };

  struct Region {
    std::vector<double> constants;
    Levels middle;  ///< With each factor in the middle of its range.
    /// For each varied constant, at even steps from its lowest factor to its highest.
    std::vector<std::vector<Levels>> along;
  };

  static Levels levelsOf(const CellType& cells, const std::vector<double>& constants);
  static Region survey(const TissueRegion& region, const std::vector<double>& constants);
  static double repolarisedAt(std::size_t node, const TissueRegion& region, const Region& found);

  std::map<Label, Region> regions_;
};

}  // namespace rotorlab
