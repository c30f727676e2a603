#pragma once

#include "core/cardiac/anatomy/heart_surface.h"
#include "core/cardiac/conduction/network.h"

// How the conduction system is drawn, and what the parts of a heart are called.
namespace rotorlab {

void addWires(Scenery& scenery, const ConductionNetwork& network);
void addChamberLabels(Domain& domain, const std::vector<SurfaceNode>& surface);
void addTractLabels(Domain& domain, const ConductionNetwork& network);

}  // namespace rotorlab
