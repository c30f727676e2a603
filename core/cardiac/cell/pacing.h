#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/cardiac/cell/model/cell_model.h"
#include "core/simulation/series.h"

// A single cell over many beats, with the adaptive solver. All of these throw RunError if it blows up.
namespace rotorlab {

/// As paceCell(), with adaptive steps.
Series paceCellAdaptively(const CellModel& model, std::span<const double> constants, double until,
                          std::vector<std::string>* notices = nullptr);

/// Paces the cell until a beat no longer changes it, or for so many beats, and makes that its initial state.
/// The model's notices are told the outcome, and name the `region` if there is one. The result is cached.
void prepace(CellModel& model, std::span<const double> constants, double period, int mostBeats,
             const std::string& region = {});

/// When a cell in tissue rises through -20 mV with no stimulus, in ms. NaN if it does not within 3 s.
double firstSpontaneousBeat(const CellModel& model, std::span<const double> constants);

}  // namespace rotorlab
