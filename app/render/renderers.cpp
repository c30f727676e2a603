#include "app/render/renderers.h"

#include <algorithm>

#include "app/render/plane/plane_camera.h"
#include "app/render/plane/plane_layer.h"
#include "app/render/solid/mesh_camera.h"
#include "app/render/solid/solid_camera.h"
#include "app/render/solid/solid_layer.h"
#include "app/render/tree/tree_camera.h"
#include "app/render/tree/tree_layer.h"

namespace rotorlab {

namespace {

Renderer rendererOf(const GridOutput& output) {
  const Grid& grid = output.grid;
  return {.makeLayer =
              [grid](vtkOpenGLRenderWindow& window, vtkRenderer& target, bool mayShare) {
                return (grid.isSolid() ? makeSolidLayer : makePlaneLayer)(window, target, grid, mayShare);
              },
          .makeCamera = [grid](const Frame& frame, const View& view, Size picture,
                               double scale) -> std::unique_ptr<Camera> {
            if (frame.solid) return std::make_unique<SolidCamera>(grid, frame.solid, view, picture, scale);
            return std::make_unique<PlaneCamera>(grid, view, picture, scale);
          },
          .extent = std::max({grid.nx, grid.ny, grid.nz}) * grid.spacing,
          .unit = grid.unit,
          .isWide = !grid.isSolid() && grid.nx > 2 * grid.ny};
}

Renderer rendererOf(const MeshOutput& output) {
  const Grid& box = output.box;
  return {.makeLayer = [box](vtkOpenGLRenderWindow& window, vtkRenderer& target,
                             bool mayShare) { return makeSolidLayer(window, target, box, mayShare); },
          .makeCamera =
              [box](const Frame& frame, const View& view, Size picture, double scale) {
                return std::make_unique<MeshCamera>(box, frame.solid, view, picture, scale);
              },
          .extent = std::max({box.nx, box.ny, box.nz}) * box.spacing,
          .unit = box.unit};
}

Renderer rendererOf(const TreeOutput& /*output*/) {
  return {.makeLayer = makeTreeLayer,
          .makeCamera = [](const Frame& frame, const View& view, Size picture, double scale) {
            return std::make_unique<TreeCamera>(frame.tree, view, picture, scale);
          }};
}

}  // namespace

Renderer rendererFor(const Description& description) {
  return visitScene(description, [](const auto& output) { return rendererOf(output); });
}

}  // namespace rotorlab
