#pragma once

#include "core/cardiac/stepping/tissue_setup.h"
#include "gpu/runtime/devices.h"

namespace rotorlab {

/// How sheet_gpu.cl divides a sheet among its work-groups.
struct Tiling {
  int width = 0;
  int height = 0;
  int groupHeight = 0;  ///< Divides `height`.
  int mostSteps = 1;    ///< Of a launch. More than one need a second copy of the states.

  int tilesAcross(int nodes, int steps) const { return tilesAlong(nodes, width, steps); }
  int tilesUp(int nodes, int steps) const { return tilesAlong(nodes, height, steps); }

 private:
  static int tilesAlong(int nodes, int side, int steps) { return (nodes - 1) / (side - 2 * (steps - 1)) + 1; }
};

/// How sheet_cpu.cl divides a sheet among its work-items. It has no effect on the numbers.
struct Banding {
  int bands = 1;
  int mostSteps = 1;
};

Banding bandingFor(const Grid& grid, const DeviceInfo& device);

/// It follows from a fixed rule and not from a timed trial, so that a replay runs the same code.
Tiling tilingFor(const TissueSetup& setup, const DeviceInfo& device);

/// Throws InputError, with the sizes, if the device cannot hold the sheet even with one copy of its states.
void requireRoomForSheet(const TissueSetup& setup, const DeviceInfo& device);

}  // namespace rotorlab
