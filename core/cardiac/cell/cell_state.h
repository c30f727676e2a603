#pragma once

#include "core/cardiac/cell/model/cell_model.h"
#include "core/simulation/scenario.h"
#include "core/simulation/series.h"

namespace rotorlab {

/// The states of a cell in the model's own units, as state.csv has them: a row of names, and a row of values.
DataTable tableOfState(const CellModel& model, const std::vector<double>& state);

/// Declares cell.state, and makes the file that it names the model's initial state. A region inherits it if
/// it has the same model and set. Throws InputError.
void declareCellState(ParameterReader& reader, Scenario& scenario, CellModel& model,
                      const std::string& prefix, bool inherits);

}  // namespace rotorlab
