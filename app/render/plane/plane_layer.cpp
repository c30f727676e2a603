#include "app/render/plane/plane_layer.h"

#include <vtkActor.h>
#include <vtkCamera.h>
#include <vtkCellArray.h>
#include <vtkFloatArray.h>
#include <vtkImageData.h>
#include <vtkOpenGLRenderWindow.h>
#include <vtkOpenGLTexture.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkPolyDataMapper.h>
#include <vtkProperty.h>
#include <vtkRenderer.h>
#include <vtkShaderProperty.h>
#include <vtkTextureObject.h>
#include <vtkUniforms.h>

#include <cstring>

#include "app/render/common/legend.h"
#include "app/render/gl/field_texture.h"
#include "app/render/gl/opengl.h"
#include "app/render/plane/plane_camera.h"
#include "core/support/resources.h"

namespace rotorlab {
namespace {

vtkNew<vtkPolyData> rectangleOver(const Grid& grid) {
  const vtkNew<vtkPoints> corners;
  const vtkNew<vtkFloatArray> coordinates;
  coordinates->SetNumberOfComponents(2);
  for (const auto [u, v, w] : {Point{0, 0}, Point{1, 0}, Point{1, 1}, Point{0, 1}}) {
    // A cable's rectangle is as high as it is long, and the viewport cuts the band out of it.
    const double y = grid.isCable() ? (v - 0.5) * grid.nx : v * grid.ny - 0.5;
    corners->InsertNextPoint((u * grid.nx - 0.5) * grid.spacing, y * grid.spacing, w);
    coordinates->InsertNextTuple2(u, v);
  }
  const vtkNew<vtkCellArray> cells;
  cells->InsertNextCell({0, 1, 2, 3});
  vtkNew<vtkPolyData> rectangle;
  rectangle->SetPoints(corners);
  rectangle->SetPolys(cells);
  rectangle->GetPointData()->SetTCoords(coordinates);
  return rectangle;
}

vtkNew<vtkOpenGLTexture> wrappedFor(vtkOpenGLRenderWindow& window, const FieldTexture& texture) {
  const vtkNew<vtkTextureObject> wrapped;
  wrapped->SetContext(&window);
  wrapped->AssignToExistingTexture(texture.handle(), GL_TEXTURE_2D);
  // Otherwise binding would rewrite the texture's levels, which makes OpenCL's view of it undefined.
  wrapped->SetAutoParameters(0);
  vtkNew<vtkOpenGLTexture> values;
  values->SetTextureObject(wrapped);
  return values;
}

/// A rectangle, coloured from the field's texture by shaders/field.frag.
class PlaneLayer final : public Layer {
 public:
  PlaneLayer(vtkOpenGLRenderWindow& window, vtkRenderer& renderer, const Grid& grid, bool mayShare)
      : renderer_(&renderer), grid_(grid), texture_(grid, mayShare), shade_(grid, false) {
    colours_->SetColorModeToDirectScalars();

    const vtkNew<vtkPolyDataMapper> mapper;
    mapper->SetInputData(rectangleOver(grid));
    actor_->SetMapper(mapper);
    actor_->ForceOpaqueOn();
    actor_->GetProperty()->LightingOff();
    actor_->GetProperty()->SetTexture("fieldValues", wrappedFor(window, texture_));
    actor_->GetProperty()->SetTexture("shadeValues", wrappedFor(window, shade_));
    actor_->GetProperty()->SetTexture("colourMap", colours_);
    actor_->GetShaderProperty()->AddFragmentShaderReplacement("//VTK::TCoord::Impl", true,
                                                              resource("shaders/field.frag"), false);
    renderer.AddActor(actor_);
  }

  PlaneLayer(const PlaneLayer&) = delete;
  PlaneLayer& operator=(const PlaneLayer&) = delete;
  ~PlaneLayer() override { renderer_->RemoveActor(actor_); }

  void show(const Frame& frame, const RenderSettings& settings, Canvas& /*marks*/) override {
    if (uploaded_.lock() != frame.field) texture_.upload(*frame.field);
    uploaded_ = frame.field;
    if (const Aid* shading = frame.shading()) shade_.upload(*shading->shade);
    uniforms().SetUniformi("hasShade", frame.shading() != nullptr ? 1 : 0);
    setColours(settings.view.colourMap, frame.info);
    uniforms().SetUniformf("contourStep", static_cast<float>(contourStep(frame.info)));
    uniforms().SetUniformf("scale", static_cast<float>(settings.scale));
    const PlaneCamera camera(grid_, settings.view, settings.size, settings.scale);
    vtkCamera& lens = *renderer_->GetActiveCamera();
    lens.ParallelProjectionOn();
    lens.SetParallelScale(camera.frame().size().y / camera.pixelsPerUnit() / 2);
    lens.SetFocalPoint(camera.centre().x, camera.centre().y, 0);
    lens.SetPosition(camera.centre().x, camera.centre().y, 1);
    lens.SetClippingRange(0.5, 1.5);
  }

  void drawScale(Canvas& legend, const Frame& /*frame*/, const RenderSettings& settings) const override {
    const PlaneCamera camera(grid_, settings.view, settings.size, settings.scale);
    drawScaleBar(legend, camera.frame(), settings.scale, camera.pixelsPerUnit(), grid_.unit);
  }

  bool isShared() const override { return texture_.isShared(); }

 private:
  vtkUniforms& uniforms() { return *actor_->GetShaderProperty()->GetFragmentCustomUniforms(); }

  void setColours(const std::string& mapName, const FieldInfo& field) {
    if (mapName != mapName_ || field.categories != categories_) {
      const std::vector<Colour> colours = coloursOfField(mapName, field);
      const vtkNew<vtkImageData> image;
      image->SetDimensions(static_cast<int>(colours.size()), 1, 1);
      image->AllocateScalars(VTK_UNSIGNED_CHAR, sizeof(Colour));
      std::memcpy(image->GetScalarPointer(), colours.data(), colours.size() * sizeof(Colour));
      colours_->SetInputData(image);
      uniforms().SetUniformi("isCyclic", colours.front() == colours.back() ? 1 : 0);
      uniforms().SetUniformi("hasCategories", field.categories.empty() ? 0 : 1);
      mapName_ = mapName;
      categories_ = field.categories;
    }

    uniforms().SetUniformf("lowest", static_cast<float>(field.minimum));
    uniforms().SetUniformf("highest", static_cast<float>(field.maximum));
  }

  vtkRenderer* renderer_;
  Grid grid_;
  FieldTexture texture_;
  FieldTexture shade_;
  std::weak_ptr<const Field> uploaded_;
  vtkNew<vtkActor> actor_;
  vtkNew<vtkTexture> colours_;
  std::string mapName_;
  std::vector<std::string> categories_;
};

}  // namespace

std::unique_ptr<Layer> makePlaneLayer(vtkOpenGLRenderWindow& window, vtkRenderer& renderer, const Grid& grid,
                                      bool mayShare) {
  return std::make_unique<PlaneLayer>(window, renderer, grid, mayShare);
}

}  // namespace rotorlab
