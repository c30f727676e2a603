#pragma once

#include "core/cardiac/cell/model/cell_model.h"
#include "core/simulation/parameter.h"

namespace rotorlab {

// One drug at a concentration, which blocks each current by Hill's equation.

inline constexpr const char* doseKey = "drug.dose";

/// Declares drug.dose, if the scenario gives a key under drug. or the reader has a suggestion for the dose.
/// Returns whether it exists.
bool declareDose(ParameterReader& reader, CellModel& model);

/// Declares drug.ic50.NAME and drug.hill.NAME for each current of the model that has none yet.
void declareBlockByDose(ParameterReader& reader, const CellModel& model);

/// The share of a current that the dose leaves.
double shareLeftByDose(const CellVariable& factor, const Parameters& parameters);

}  // namespace rotorlab
