#pragma once

#include <glm/vec3.hpp>

#include "core/cardiac/shapes/shapes.h"

// What generated shapes and shapes from files have in common.
namespace rotorlab {

double declareLength(ParameterReader& reader, const std::string& name, const std::string& label,
                     double initial, const std::string& help);
double declareSpacing(ParameterReader& reader, double initial);
double declareFibreAngle(ParameterReader& reader, bool live);
/// Fibres that a file gives are meant to act, so with them the default is not 1.
void declareAnisotropy(ParameterReader& reader, bool fileHasFibres, std::vector<std::string>& notices);
Periodicity declarePeriodicity(ParameterReader& reader, std::size_t dimensions);

/// Declares tissue.dx, and gives the grid of a sheet, or of a cable if `extent.y` is 0. Each node stands for
/// the square round it. Throws InputError if there are too few nodes or too many.
Grid declareFlatGrid(ParameterReader& reader, Point extent, double usualSpacing, const ShapeContext& context);

/// Declares tissue.label.N, which says what a label of a file stands for, with `usual` as its default. A
/// label from 4 to 9999 may stand for a region of its own.
Label declareMeaning(ParameterReader& reader, std::int32_t own, Label usual);
/// Says that several labels are all plain tissue, unless the user has shown that they know of them.
void noteLabelsTakenAsTissue(const ParameterReader& reader, const std::vector<std::int32_t>& labels,
                             std::vector<std::string>& notices);

/// Fibres that lie in the wall, and turn on the way through it.
class FibreRule {
 public:
  FibreRule(ParameterReader& reader, double usualTurn);

  /// Plain tissue with its fibre. `depth` runs from 0 to 1 through the wall. An angle of 0 gives `first`, and
  /// one of 90° `second`.
  Site siteAt(double depth, glm::dvec3 first = {1, 0, 0}, glm::dvec3 second = {0, 1, 0}) const;

 private:
  double angle_;
  double turn_;
};

/// The built-in heart, on voxels, in the body's frame.
Domain heartShape(ParameterReader& reader, Scenario& scenario);

/// tissue.shape has been declared, and names a file with one of shapeExtensions().
Domain shapeFromFile(ParameterReader& reader, Scenario& scenario, const ShapeContext& context);
/// The same, once that file is known to be a mesh or a surface.
Domain shapeFromMesh(ParameterReader& reader, Scenario& scenario, const std::filesystem::path& file,
                     const ShapeContext& context);

}  // namespace rotorlab
