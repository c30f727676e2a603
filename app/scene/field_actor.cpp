#include "app/scene/field_actor.h"

#include <vtkActor.h>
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
#include <vtk_glew.h>

#include <cstring>

#include "app/scene/colours.h"
#include "core/support/resources.h"

namespace rotorlab {
namespace {

vtkNew<vtkPolyData> rectangleOver(const Grid& grid) {
  const vtkNew<vtkPoints> corners;
  const vtkNew<vtkFloatArray> coordinates;
  coordinates->SetNumberOfComponents(2);
  for (const auto [u, v] : {Point{0, 0}, Point{1, 0}, Point{1, 1}, Point{0, 1}}) {
    corners->InsertNextPoint((u * grid.nx - 0.5) * grid.spacing, (v * grid.ny - 0.5) * grid.spacing, 0);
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

}  // namespace

struct FieldActor::Parts {
  vtkRenderer* renderer = nullptr;
  vtkNew<vtkActor> actor;
  vtkNew<vtkTexture> colours;
  std::string mapName;
};

FieldActor::FieldActor(vtkOpenGLRenderWindow& window, vtkRenderer& renderer, const Grid& grid,
                       unsigned texture)
    : parts_(std::make_unique<Parts>()) {
  const vtkNew<vtkTextureObject> wrapped;
  wrapped->SetContext(&window);
  wrapped->AssignToExistingTexture(texture, GL_TEXTURE_2D);
  // Or binding would rewrite the texture's levels, which makes OpenCL's view of it undefined.
  wrapped->SetAutoParameters(0);
  const vtkNew<vtkOpenGLTexture> values;
  values->SetTextureObject(wrapped);
  parts_->colours->SetColorModeToDirectScalars();

  const vtkNew<vtkPolyDataMapper> mapper;
  mapper->SetInputData(rectangleOver(grid));
  vtkActor& actor = *parts_->actor;
  actor.SetMapper(mapper);
  actor.ForceOpaqueOn();
  actor.GetProperty()->LightingOff();
  actor.GetProperty()->SetTexture("fieldValues", values);
  actor.GetProperty()->SetTexture("colourMap", parts_->colours);
  actor.GetShaderProperty()->AddFragmentShaderReplacement("//VTK::TCoord::Impl", true,
                                                          resource("shaders/field.frag"), false);
  parts_->renderer = &renderer;
  renderer.AddActor(&actor);
}

FieldActor::~FieldActor() {
  parts_->renderer->RemoveActor(parts_->actor);
}

void FieldActor::setColours(const std::string& mapName, const FieldInfo& field) {
  if (mapName != parts_->mapName) {
    const std::vector<Colour> colours = colourMap(mapName);
    const vtkNew<vtkImageData> image;
    image->SetDimensions(static_cast<int>(colours.size()), 1, 1);
    image->AllocateScalars(VTK_UNSIGNED_CHAR, sizeof(Colour));
    std::memcpy(image->GetScalarPointer(), colours.data(), colours.size() * sizeof(Colour));
    parts_->colours->SetInputData(image);
    parts_->mapName = mapName;
  }
  vtkUniforms& uniforms = *parts_->actor->GetShaderProperty()->GetFragmentCustomUniforms();
  uniforms.SetUniformf("lowest", static_cast<float>(field.minimum));
  uniforms.SetUniformf("highest", static_cast<float>(field.maximum));
}

}  // namespace rotorlab
