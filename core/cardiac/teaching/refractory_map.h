#pragma once

#include "core/cardiac/measure/instrument.h"
#include "core/cardiac/teaching/excitability.h"

namespace rotorlab {

/// A value for each node that is above 0 where no stimulus could start a wave now, and NaN outside the
/// tissue. A region with another model than the main one is judged by its potential alone.
std::shared_ptr<const Field> refractoryMap(MeasuredTissue& tissue, RegionExcitability& excitability);

/// A round stimulus.
struct StimulusSpot {
  Point place;
  double radius = 0;
};

/// Where a stimulus in a sheet would lie half on refractory tissue, at the back of a wave, with room round it
/// for the ends of the new wave to turn. Empty if there is no such place now.
std::optional<StimulusSpot> placeForReentry(MeasuredTissue& tissue, const Field& refractory, double radius);

}  // namespace rotorlab
