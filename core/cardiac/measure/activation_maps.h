#pragma once

#include <span>
#include <vector>

#include "core/cardiac/anatomy/region_map.h"

namespace rotorlab {

// Maps that follow from the times at which the nodes last fired. NaN marks a node without a value.

/// 1 / |grad T| in mm/ms, where a wave has passed a node and all its neighbours. Neighbours that fired in
/// another beat are left out.
std::vector<float> velocitiesOf(const RegionMap& regions, std::span<const float> activations);

/// How far each node is through its cycle, from -pi as it fires to pi when it is due again. One that has no
/// cycle length yet takes the median of the others', or else the time since the earliest activation.
std::vector<float> phasesOf(std::span<const float> activations, const std::vector<float>& cycles, double now);

/// Of the nodes that have a value; NaN if none has.
float medianOfMap(std::vector<float> values);

}  // namespace rotorlab
