#include "app/render/scene.h"

#include <vtkOpenGLRenderWindow.h>
#include <vtkRenderer.h>

#include <utility>

#include "app/render/common/legend.h"
#include "app/render/gl/render_target.h"
#include "app/render/renderers.h"

namespace rotorlab {
namespace {

void setBackground(vtkRenderer& renderer, Colour colour) {
  renderer.SetBackground(colour.red / 255.0, colour.green / 255.0, colour.blue / 255.0);
}

std::string captionOf(const Frame& frame, const View& view) {
  if (view.look == View::Look::Through) return frame.interior.caption;
  return contourStep(frame.info) > 0 ? contourCaption(frame.info) : frame.overlay.caption;
}

}  // namespace

struct Scene::Parts {
  RenderTarget target;
  vtkNew<vtkRenderer> surround;
  vtkNew<vtkRenderer> inner;
  Canvas legend{*surround};
  Canvas marks{*inner};
  Clock clock;
  Renderer renderer;
  std::unique_ptr<Layer> layer;
  std::string mapName;
  std::vector<Colour> colours;  ///< Of that map.
};

Scene::Scene() : parts_(std::make_unique<Parts>()) {
  parts_->surround->SetBackgroundAlpha(1);
  parts_->inner->SetBackgroundAlpha(1);
  parts_->target.window().AddRenderer(parts_->surround);
  parts_->target.window().AddRenderer(parts_->inner);
}

Scene::~Scene() = default;

void Scene::begin(const Description& description, bool mayShare) {
  parts_->layer.reset();
  parts_->clock = description.clock;
  parts_->renderer = rendererFor(description);
  // The other pictures have no slanting edges but those that their own shaders smooth.
  parts_->inner->SetUseFXAA(showsSolid(description));
  parts_->layer = parts_->renderer.makeLayer(parts_->target.window(), *parts_->inner, mayShare);
}

void Scene::compose(const Frame& frame, RenderSettings settings) {
  settings.view.colourMap = colourMapFor(frame.info, settings.view.colourMap);
  const std::unique_ptr<Camera> owned =
      parts_->renderer.makeCamera(frame, settings.view, settings.size, settings.scale);
  const Camera& camera = *owned;
  const Pixel size(settings.size.width, settings.size.height);
  const Box viewport{camera.frame().low / size, camera.frame().high / size};
  parts_->inner->SetViewport(viewport.low.x, viewport.low.y, viewport.high.x, viewport.high.y);

  setBackground(*parts_->surround, theme().background);
  // Translucent surfaces are drawn to glow, which needs a dark background in the light theme too.
  const bool glows = settings.view.look == View::Look::Through ||
                     (settings.view.look == View::Look::Inside && frame.solid->hasOwnOutline);
  setBackground(*parts_->inner, inkColour);
  parts_->inner->SetErase(static_cast<vtkTypeBool>(glows && theme().isLight));

  Canvas& marks = parts_->marks;
  marks.begin();
  parts_->layer->show(frame, settings, marks);
  if (settings.view.showsMarks) drawOverlay(marks, camera, settings.scale, frame.overlay);
  for (const Aid& aid : frame.aids) {
    if (settings.view.showsMarks && !settings.omittedAids.contains(aid.role))
      drawOverlay(marks, camera, settings.scale, {aid.markers});
  }
  if (const Aid* shading = frame.shading())
    marks.text(shading->shadeLabel, Pixel(camera.frame().size().x - 8 * settings.scale, 16 * settings.scale),
               {.size = 13 * settings.scale,
                .colour = paletteColour(neutralColour),
                .align = Canvas::Align::Right,
                .backed = true});
  const bool hasPlaces = parts_->renderer.extent > 0;
  if (settings.brush && hasPlaces) drawBrush(marks, camera, settings.scale, *settings.brush);
  if (hasPlaces) drawOverlay(marks, camera, settings.scale, {settings.cues});
  marks.text(settings.label, Pixel(8 * settings.scale, camera.frame().size().y - 16 * settings.scale),
             {.size = 14 * settings.scale, .colour = paletteColour(neutralColour), .backed = true});
  if (settings.view.isCompact && hasPlaces) {
    const Box inset{Pixel(10, 33) * settings.scale, camera.frame().size()};
    drawScaleBar(marks, inset, settings.scale, camera.pixelsPerUnit(), parts_->renderer.unit, !frame.solid);
  }
  marks.finish();

  if (std::exchange(parts_->mapName, settings.view.colourMap) != settings.view.colourMap) {
    parts_->colours = colourMap(settings.view.colourMap);
  }
  drawLegend(frame, settings, camera);
}

void Scene::drawLegend(const Frame& frame, const RenderSettings& settings, const Camera& camera) {
  const View& view = settings.view;
  Canvas& legend = parts_->legend;
  legend.begin();
  if (view.showsColourBar && view.look != View::Look::Through) {
    drawColourBar(legend, camera.frame(), settings.scale, frame.info, parts_->colours);
    drawLevels(legend, camera.frame(), settings.scale, frame.info, view.shownLevels());
  }
  if (view.showsScale && (!view.isCompact || frame.tree)) parts_->layer->drawScale(legend, frame, settings);
  if (view.showsTime)
    drawHeading(legend, camera.frame(), settings.scale, formatTime(frame.time, parts_->clock),
                captionOf(frame, view));
  legend.finish();
}

void Scene::drawInto(unsigned framebuffer, const Frame& frame, const RenderSettings& settings) {
  compose(frame, settings);
  parts_->target.drawInto(framebuffer, settings.size);
}

Picture Scene::drawPicture(const Frame& frame, const RenderSettings& settings) {
  compose(frame, settings);
  return parts_->target.drawPicture(settings.size);
}

bool Scene::isShared() const {
  return parts_->layer && parts_->layer->isShared();
}

}  // namespace rotorlab
