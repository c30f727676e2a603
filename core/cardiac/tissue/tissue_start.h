#pragma once

#include "core/cardiac/stepping/tissue_solver.h"
#include "core/cardiac/tissue/actions.h"

namespace rotorlab {

/// One of tissue_array, with every node in the initial state of its region's cells.
std::vector<double> restingArray(const TissueSetup& setup, const RegionMap& regions, std::size_t array);

/// One of tissue_array after the regions have changed. A node keeps its value if it has a cell of the same
/// model before and after. Other nodes are at rest, and spatial factors are those of the new region.
/// `values` are those of `nodes`, or of all nodes if that is null.
std::vector<double> carriedOver(const TissueSetup& setup, const RegionMap& before, const RegionMap& after,
                                std::size_t array, std::vector<double> values,
                                const std::vector<std::size_t>* nodes = nullptr);

/// Declares tissue.start, and returns it.
std::string declareStart(ParameterReader& reader, const Domain& domain);

/// The stimulus of tissue.start, if it has one. It is on the largest piece of the tissue, where it can be
/// seen.
std::optional<tissue_action::Stimulate> stimulusAtStart(const RegionMap& regions,
                                                        const Parameters& parameters);

/// The nodes whose blockable currents tissue.start switches off.
std::vector<std::int32_t> nodesBlockedAtStart(const Domain& domain, const Parameters& parameters);

/// Writes every array as tissue.start says. Regions with another model than the main one start at rest.
/// Throws RunError if the start needs a train of waves, and the cells carry none.
void writeStart(const TissueSetup& setup, const RegionMap& regions, const Parameters& parameters,
                TissueSolver& solver);

}  // namespace rotorlab
