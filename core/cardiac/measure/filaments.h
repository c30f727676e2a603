#pragma once

#include <span>

#include "core/cardiac/anatomy/domain.h"

namespace rotorlab {

struct FilamentCount {
  double count = 0;
  double length = 0;
};

/// The filaments of a solid, as segments of two positions each, measured from the domain's lowest corner: in
/// every voxel, from the tip on one face to the tip on another. NaN marks nodes that are not tissue.
/// wave_front.cl does the same on a device.
std::vector<float> findFilaments(const Domain& domain, std::span<const float> potential,
                                 std::span<const float> lag, double level);

/// Joins segments where their ends meet. A filament shorter than three spacings is noise of the grid and is
/// left out, unless it crosses a wall that is as thin as that.
FilamentCount countFilaments(std::span<const float> segments, const Domain& domain);

}  // namespace rotorlab
