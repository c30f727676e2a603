#pragma once

#include "core/cardiac/anatomy/domain.h"
#include "core/simulation/description.h"

// How events name places in a tissue.
namespace rotorlab {

/// Every shape takes x, y and z, so that events carry over when the shape is changed. A coordinate that the
/// shape lacks is ignored, and z is by default the middle of a solid. With `mayBeFar`, a place in a file's
/// frame may be anywhere.
std::vector<ParameterSpec> pointArgumentsOn(const Domain& domain, bool mayBeFar = false);
/// The same, with x2, y2 and z2.
std::vector<ParameterSpec> strokeArgumentsOn(const Domain& domain);

/// The place, without the coordinates that the grid lacks.
Point placeOn(const Grid& grid, const Parameters& arguments, const std::string& suffix = {});

/// Whether a node lies within a spacing or two.
bool isOnTissue(const Domain& domain, Point place);

/// If the action takes a place and the domain was made of a mesh, the argument `node` may stand for that
/// place.
void offerNodeNumbers(ActionSpec& action, const std::shared_ptr<const Domain>& domain);

}  // namespace rotorlab
