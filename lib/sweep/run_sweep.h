#pragma once

#include "core/simulation/plot.h"
#include "lib/sweep/ranks.h"
#include "lib/sweep/sweep.h"

namespace rotorlab {

struct SweepOutcome {
  Sweep::Rows rows;
  std::vector<Plot> plots;  ///< One for each measure that can be plotted.
  std::size_t failures = 0;
};

/// Is told how a sweep is getting on. `done` and `total` count the runs of this rank.
struct SweepObserver {
  std::function<void(std::size_t done, std::size_t total)> onStart = [](std::size_t, std::size_t) {};
  std::function<void(std::size_t done, std::size_t total, const Sweep::Row& row)> onRow =
      [](std::size_t, std::size_t, const Sweep::Row&) {};
  std::function<void(const std::string& notice)> onNotice;
  /// If set, it draws sweep.png. The library cannot, since charts need Qt.
  std::function<void(const std::vector<Plot>& plots, const std::filesystem::path& file)> drawPlots;
};

/// Does this rank's share of the runs, on its share of `devices`; without any, on the host. Rank 0 then
/// writes sweep.csv, scenario.toml and summary.json, and returns all the rows, and the other ranks return
/// none. Throws InputError, or RunError if it is interrupted.
SweepOutcome runSweep(const Sweep& sweep, const std::vector<DeviceInfo>& devices, const Ranks& ranks,
                      const SweepObserver& observer = {});

}  // namespace rotorlab
