#pragma once

#include <glm/vec3.hpp>

#include "core/tissue/shapes.h"

// What generated shapes and shapes from files have in common.
namespace rotorlab {

double declareLength(ParameterReader& reader, const std::string& name, const std::string& label,
                     double initial, const std::string& help);
double declareSpacing(ParameterReader& reader, double initial);

/// Fibres that lie in the wall, and turn on the way through it.
class FibreRule {
 public:
  FibreRule(ParameterReader& reader, double usualTurn);

  /// `depth` runs from 0 to 1 through the wall. An angle of 0 gives `first`, and one of 90° `second`.
  Direction at(double depth, glm::dvec3 first = {1, 0, 0}, glm::dvec3 second = {0, 1, 0}) const;

 private:
  double angle_;
  double turn_;
};

/// `file` has one of shapeExtensions().
Anatomy shapeFromFile(ParameterReader& reader, const std::filesystem::path& file,
                      const ShapeReaders& readers);

}  // namespace rotorlab
