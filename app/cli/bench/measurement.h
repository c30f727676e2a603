#pragma once

#include "lib/catalog/simulations.h"

namespace rotorlab {

struct Measurement {
  double updatesPerSecond = 0;
  double realTimeFactor = 0;
  double wholeSeconds = 0;  ///< For the run up to its end; a long one is estimated from the rate.
  bool wholeIsEstimate = true;
  double wholeUpdates = 0;
  double bytesPerNode = 0;  ///< Of the state; 0 unless a step's main cost is reading and writing it.
  double isosurfaceSeconds = 0;
  double secondsWithAllocation = 0;  ///< For a run that grows, the whole time including its allocations.
  Statistics statistics;
  double startSeconds = 0;  ///< For starting the prepared run, which assembles its operator.
};

/// Samples and tips are included, and set-up is left out. A short run is timed several times, for the median.
/// The time up to `from` is left out too. Only a run with steps of one cost may be estimated from a slice.
Measurement measure(const Experiment& experiment, const std::shared_ptr<Device>& device, double from = 0);

/// The host solver's updates a second over the start of a run, on so many threads; 0 is all.
double hostRate(const Experiment& experiment, int threads);

}  // namespace rotorlab
