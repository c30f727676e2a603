#pragma once

#include <glm/vec3.hpp>

#include "core/cardiac/shapes/shapes.h"

namespace rotorlab {

/// What a shape's file holds, and what a run would make of it.
struct ShapePreview {
  struct Tag {
    std::int32_t number = 0;
    std::string name;  ///< May be empty.
    std::string size;  ///< Such as "77.7 ml".
  };

  std::vector<std::pair<std::string, std::string>> facts;  ///< Each a caption and a text.
  std::vector<Tag> tags;
  bool unitIsUnclear = false;  ///< Another than tissue.unit would fit the size as well.
  Parameters parameters;       ///< Those of the shape.
  std::vector<std::string> notices;

  Mesh outline;                            ///< Triangles and lines to draw.
  std::vector<std::int32_t> tagOfOutline;  ///< By element; empty if there are no tags.
  std::shared_ptr<const MeshFile> file;    ///< While it is held, the file is not read again.
};

/// For the file that the scenario's tissue.shape names. It reads the file, but builds nothing. Throws
/// InputError.
ShapePreview previewShape(Scenario scenario, const ShapeReaders& readers);

struct MeshPlan;
void describeMesh(const MeshPlan& plan, bool hasFibresByRule, ShapePreview& preview);
/// `pitch` is the size of a sample in mm, and `grid` that of the domain. It fills in the context's preview.
void describeImage(const LabelImage& image, glm::dvec3 pitch, const std::map<Label, Label>& meanings,
                   const Grid& grid, const ShapeContext& context);

}  // namespace rotorlab
