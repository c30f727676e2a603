#include "gpu/cardiac/sheet/tiling.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "gpu/runtime/kernel_source.h"

namespace rotorlab {

namespace {

bool groupFits(const Tiling& tiling, const DeviceInfo& device) {
  return std::cmp_less_equal(tiling.width * tiling.groupHeight, device.largestGroup);
}

/// A small sheet waits mostly for launches. It takes many steps in each, with all its tiles at work at once.
std::optional<Tiling> inOneWave(const Grid& grid, const DeviceInfo& device) {
  for (const auto& [tiling, tilesAUnit] :
       {std::pair{Tiling{32, 32, 32, 5}, 1U}, {{32, 32, 16, 5}, 2U}, {{64, 48, 16, 5}, 1U}}) {
    const int tiles =
        tiling.tilesAcross(grid.nx, tiling.mostSteps) * tiling.tilesUp(grid.ny, tiling.mostSteps);
    if (static_cast<unsigned>(tiles) <= tilesAUnit * device.multiprocessors() && groupFits(tiling, device))
      return tiling;
  }
  return std::nullopt;
}

}  // namespace

Tiling tilingFor(const TissueSetup& setup, const DeviceInfo& device) {
  constexpr std::size_t smallStateBytes = 40;
  // Several steps put two rows in a work-item, and Intel's have about half the registers of the others.
  const std::size_t largeStateBytes = device.isIntelGpu ? 100 : 200;
  constexpr std::size_t nodesAUnitBeforeAWatchdog = 1 << 21;
  const std::size_t bytes = setup.regions.at(label::tissue).program.next.size() *
                            (setup.doublePrecision ? sizeof(double) : sizeof(float));
  const std::size_t nodes = setup.domain->grid.nodeCount();
  const bool takesSeveral = setup.favoursSpeed && bytes <= largeStateBytes &&
                            nodes * bytes <= device.memoryBytes / 8 &&
                            nodes <= nodesAUnitBeforeAWatchdog * device.multiprocessors();
  Tiling tiling = takesSeveral ? Tiling{32, 16, 8, 2} : Tiling{32, 8, 8, 1};
  if (takesSeveral && bytes <= smallStateBytes && !setup.doublePrecision)
    tiling = inOneWave(setup.domain->grid, device).value_or(tiling);
  while (tiling.groupHeight > 1 && !groupFits(tiling, device)) tiling.groupHeight /= 2;
  return tiling;
}

Banding bandingFor(const Grid& grid, const DeviceInfo& device) {
  // More bands than cores even out their speeds. More steps would put more rows in the cache, for little
  // gain.
  constexpr int bandsACore = 4;
  constexpr int fewestRows = 12;
  constexpr int mostSteps = 10;
  const int cores = static_cast<int>(std::max(device.computeUnits, 1U));
  const int bandsEach = std::clamp(grid.ny / (cores * (2 * mostSteps + 4)), 1, bandsACore);
  const int bands = std::clamp(grid.ny / fewestRows, 1, cores * bandsEach);
  // The wedges at the two ends of a band must stay four rows apart.
  return {bands, bands == 1 ? mostSteps : std::min(mostSteps, grid.ny / bands / 2 - 2)};
}

void requireRoomForSheet(const TissueSetup& setup, const DeviceInfo& device) {
  // The lag and a spare copy of the potential; then the links, and a field for display.
  constexpr double moreValues = 2;
  constexpr double moreBytes = 1 + sizeof(float);
  const Grid& grid = setup.domain->grid;
  const auto nodes = static_cast<double>(grid.nodeCount());
  const auto states = static_cast<double>(setup.regions.at(label::tissue).program.next.size());
  const double value = setup.doublePrecision ? sizeof(double) : sizeof(float);
  requireDeviceMemory(
      device, nodes * ((states + moreValues) * value + moreBytes), nodes * std::max(states - 1, 1.0) * value,
      fmt::format("Raise tissue.dx, or make the sheet of {} x {} nodes smaller.", grid.nx, grid.ny));
}

}  // namespace rotorlab
