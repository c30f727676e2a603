#pragma once

#include "core/cardiac/heart/heart_geometry.h"
#include "core/simulation/scenery.h"

namespace rotorlab {

/// The great vessels and the coronary arteries, with their names. They are only drawn.
Scenery vesselsOf(const HeartGeometry& heart);

AtrialLandmarks atrialLandmarksOf(const HeartGeometry& heart);

}  // namespace rotorlab
