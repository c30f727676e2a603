#pragma once

#include "core/cardiac/shapes/shapes.h"

// The unit and the coordinates of a shape's file.
namespace rotorlab {

/// Declares tissue.unit, and gives the millimetres in it. `ownUnit` is what the file or its format says, and
/// may be empty; mm is assumed then. Throws InputError if the user has not chosen, and the tissue would have
/// an unlikely size. A preview takes the likeliest unit instead.
double declareUnit(ParameterReader& reader, double longestSide, const std::string& ownUnit,
                   const std::string& file, const ShapeContext& context, std::vector<std::string>& notices);

/// Declares tissue.frame, and tells whether places are the file's own coordinates.
bool declareFileFrame(ParameterReader& reader, bool byDefault);

/// For a domain whose places count from its first site, which begins at `corner` in the file.
void placeFromCorner(Domain& domain, Placement corner, double millimetres, std::vector<std::string>& notices);
/// For a domain whose places are the file's coordinates in mm. Its grid has its origin already.
void placeInFileFrame(Domain& domain, double millimetres);

/// The same samples along the file's own axes, without the empty ones round them unless `keepsAll`. An image
/// whose axes are oblique is resampled.
LabelImage uprightImage(const LabelImage& image, bool keepsAll);

}  // namespace rotorlab
