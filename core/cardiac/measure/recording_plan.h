#pragma once

#include "core/cardiac/anatomy/domain.h"
#include "core/cardiac/cell/model/cell_model.h"
#include "core/simulation/scenario.h"

namespace rotorlab {

/// The arrays of probes and of electrodes that a scenario asks for.
struct RecordingPlan {
  struct Place {
    std::string name;
    Point position;
  };

  std::vector<Place> probes;
  std::vector<std::string> variables;  ///< The full names of what each probe records.
  std::vector<Place> electrodes;
  std::vector<std::pair<std::size_t, std::size_t>> pairs;  ///< Of electrodes: the first minus the second.
  /// For the series: each probe's variables, then the electrodes, then the pairs.
  std::vector<ColumnInfo> columns;
};

/// Declares the keys under probes. and electrodes. Throws InputError.
RecordingPlan declareRecording(ParameterReader& reader, Scenario& scenario, const Domain& domain,
                               const CellModel& model);

}  // namespace rotorlab
