#pragma once

#include "core/cardiac/stepping/tissue_solver.h"
#include "gpu/cardiac/tissue/node_range.h"
#include "gpu/runtime/devices.h"
#include "gpu/runtime/team.h"

// One tissue on the ranks of a Team. The leader has the whole run, with its events, instruments and files.
// Each other rank has only a solver for its own nodes, and makes the calls of which the leader tells it.
namespace rotorlab {

/// The ranks get equal shares. Throws InputError if there are too few nodes for all of them.
NodeRange nodesOfRank(const Domain& domain, std::size_t rank, std::size_t ranks);

/// `own` makes the solver of this rank's nodes, here and below.
SolverFactory leadingTheTeam(std::shared_ptr<const TissueSetup> setup, std::shared_ptr<Device> device,
                             SolverFactory own);

/// Returns when the leader dismisses the team.
void followTheLeader(const TissueSetup& setup, Team& team, const SolverFactory& own);
void dismiss(Team& team);

}  // namespace rotorlab
