#pragma once

#include "core/cardiac/anatomy/domain.h"
#include "core/cardiac/cell/formats/mmt_document.h"

namespace rotorlab {

// A formula is an .mmt expression in x, y and z (mm) and the domain's named fields. These throw InputError if
// it is not valid, or if it has no finite value somewhere in the living tissue.

/// Its value at each site. Where there is no living tissue, a value that is not finite becomes 0.
std::vector<double> valuesAtSites(const Formula& formula, const Domain& domain);

/// Its value at each node, with the fields as fieldAtNodes() gives them.
std::vector<double> valuesAtNodes(const Formula& formula, const Domain& domain);

}  // namespace rotorlab
