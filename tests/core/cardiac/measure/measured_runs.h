#pragma once

#include "tests/support/tissue.h"

namespace rotorlab {

inline Table tableNamed(Run& run, const std::string& name) {
  for (const DataTable& table : tablesOf(run)) {
    if (table.name == name) return tableOf(table.columns, table.rows);
  }
  return {};
}

/// Runs a scenario of tests/data/faults to its end.
inline std::unique_ptr<Run> finishedRun(const std::string& name, const std::string& changes = {},
                                        const std::vector<Event>& events = {},
                                        const std::shared_ptr<Device>& device = testDevice()) {
  auto run = startRun(experimentOf("tests/data/faults/" + name + ".toml", changes, events), device);
  run->advanceTo(run->clock().tickAt(run->experiment().scenario.until));
  return run;
}

}  // namespace rotorlab
