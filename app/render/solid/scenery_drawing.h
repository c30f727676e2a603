#pragma once

#include <map>

#include "app/render/solid/solid_parts.h"

namespace rotorlab {

/// Draws the vessels and the wires of a solid's scenery.
class SceneryDrawing {
 public:
  /// `grid` is the solid's.
  void take(const Grid& grid, const Frame& frame);

  void drawTubes(const Stage& stage, const FieldBuffer& values, PaintedMesh::Finish finish) const;
  void drawWires(const Stage& stage) const;

 private:
  std::shared_ptr<const Scenery> scenery_;
  std::map<std::uint32_t, PaintedMesh> tubes_;  ///< By colour.
  GlProgram program_{"wires"};
  FieldBuffer wires_{false};
};

/// Writes each label of the scenery at one of its places that is in sight, and clear of the others.
void drawSceneryLabels(Canvas& canvas, const SolidCamera& camera, const Scenery& scenery,
                       const RenderSettings& settings);

}  // namespace rotorlab
