#pragma once

#include <string>
#include <vector>

#include "core/cell/cell_program.h"
#include "core/simulation/scenario.h"

// The parameters that `rotorlab cell` and tissue have in common.
namespace rotorlab {

std::vector<std::string> builtInCellModels();

/// Declares cell.model and reads that model. If it has named sets of constants, this declares
/// cell.set too, and the chosen set gives the constants their values.
CellModel declareCellModel(ParameterReader& reader, Scenario& scenario);

/// Declares a live parameter for each constant that the program uses.
void declareCellConstants(ParameterReader& reader, const CellModel& model, const CellProgram& program);

Scheme declareScheme(ParameterReader& reader);

std::vector<double> constantsOf(const CellModel& model, const Parameters& parameters);

}  // namespace rotorlab
