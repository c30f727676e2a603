#include "app/scene/scene.h"

#include <vtkCamera.h>
#include <vtkOpenGLRenderWindow.h>
#include <vtkRenderer.h>

#include "app/scene/field_actor.h"
#include "app/scene/field_texture.h"
#include "app/scene/legend.h"
#include "app/scene/render_target.h"

namespace rotorlab {
namespace {

void aim(vtkRenderer& renderer, const PlaneCamera& camera, Size size) {
  const Box& frame = camera.frame();
  renderer.SetViewport(frame.low.x / size.width, frame.low.y / size.height, frame.high.x / size.width,
                       frame.high.y / size.height);
  vtkCamera& lens = *renderer.GetActiveCamera();
  lens.ParallelProjectionOn();
  lens.SetParallelScale(frame.size().y / camera.pixelsPerUnit() / 2);
  lens.SetFocalPoint(camera.centre().x, camera.centre().y, 0);
  lens.SetPosition(camera.centre().x, camera.centre().y, 1);
  lens.SetClippingRange(0.5, 1.5);
}

}  // namespace

struct Scene::Parts {
  RenderTarget target;
  vtkNew<vtkRenderer> surround;
  vtkNew<vtkRenderer> inner;
  Canvas legend{*surround};
  Canvas marks{*inner};
  Description description;
  std::unique_ptr<FieldTexture> texture;
  std::unique_ptr<FieldActor> actor;
  std::weak_ptr<const Field> uploaded;
};

Scene::Scene() : parts_(std::make_unique<Parts>()) {
  parts_->surround->SetBackground(backgroundColour.red / 255.0, backgroundColour.green / 255.0,
                                  backgroundColour.blue / 255.0);
  parts_->surround->SetBackgroundAlpha(1);
  parts_->inner->EraseOff();
  parts_->target.window().AddRenderer(parts_->surround);
  parts_->target.window().AddRenderer(parts_->inner);
}

Scene::~Scene() = default;

void Scene::begin(const Description& description, bool mayShare) {
  parts_->actor.reset();
  parts_->texture.reset();
  parts_->uploaded.reset();
  parts_->description = description;
  parts_->texture = std::make_unique<FieldTexture>(description.grid, mayShare);
  parts_->actor = std::make_unique<FieldActor>(parts_->target.window(), *parts_->inner, description.grid,
                                               parts_->texture->handle());
}

void Scene::compose(const Frame& frame, const Shot& shot) {
  const Description& description = parts_->description;
  const FieldInfo& field = description.fields.at(frame.fieldIndex);
  const PlaneCamera camera(description.grid, shot.view, shot.size, shot.scale);
  if (parts_->uploaded.lock() != frame.field) parts_->texture->upload(*frame.field);
  parts_->uploaded = frame.field;
  parts_->actor->setColours(shot.view.colourMap, field);
  aim(*parts_->inner, camera, shot.size);

  Canvas& marks = parts_->marks;
  marks.begin();
  if (shot.view.showsMarks) drawOverlay(marks, camera, shot.scale, frame.overlay);
  if (shot.brush) drawBrush(marks, camera, shot.scale, *shot.brush);
  marks.finish();

  Canvas& legend = parts_->legend;
  legend.begin();
  drawColourBar(legend, camera.frame(), shot.scale, field, colourMap(shot.view.colourMap));
  drawScaleBar(legend, camera.frame(), shot.scale, camera.pixelsPerUnit(), description.grid.unit);
  drawHeading(legend, camera.frame(), shot.scale, formatTime(frame.time, description.clock),
              frame.overlay.caption);
  legend.finish();
}

void Scene::drawInto(unsigned framebuffer, const Frame& frame, const Shot& shot) {
  compose(frame, shot);
  parts_->target.drawInto(framebuffer, shot.size);
}

Picture Scene::drawPicture(const Frame& frame, const Shot& shot) {
  compose(frame, shot);
  return parts_->target.drawPicture(shot.size);
}

bool Scene::isShared() const {
  return parts_->texture && parts_->texture->isShared();
}

}  // namespace rotorlab
