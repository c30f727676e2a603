#include "app/render/common/canvas.h"

#include <vtkActor2D.h>
#include <vtkCellArray.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkPolyDataMapper2D.h>
#include <vtkRenderer.h>
#include <vtkTextActor.h>
#include <vtkTextProperty.h>
#include <vtkUnsignedCharArray.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <glm/geometric.hpp>
#include <numbers>

namespace rotorlab {

namespace {

const std::string& fullFontFile() {
  static const std::string file = [] {
    for (const std::string folder : {"truetype/dejavu", "dejavu-sans-fonts", "TTF", "dejavu"}) {
      std::string path = "/usr/share/fonts/" + folder + "/DejaVuSans.ttf";
      if (std::error_code ignored; std::filesystem::exists(path, ignored)) return path;
    }
    return std::string();
  }();
  return file;
}

}  // namespace

struct Canvas::Parts {
  void addVertex(Pixel pixel, Colour colour) const {
    points->InsertNextPoint(pixel.x, pixel.y, 0);
    colours->InsertNextTypedTuple(std::array{colour.red, colour.green, colour.blue, colour.alpha}.data());
  }

  /// Four vertices across a line, joined to the four before them unless this is the first.
  void addCrossSection(Pixel middle, Pixel normal, double width, Colour colour, bool first) const {
    constexpr double edge = 1.6;
    const Colour clear = (theme().isLight ? colour : Colour()).faded(0);
    const vtkIdType start = points->GetNumberOfPoints();
    addVertex(middle - normal * (width / 2 + edge), clear);
    addVertex(middle - normal * (width / 2), colour);
    addVertex(middle + normal * (width / 2), colour);
    addVertex(middle + normal * (width / 2 + edge), clear);
    for (vtkIdType i = start; i < start + 3 && !first; ++i) quads->InsertNextCell({i - 4, i - 3, i + 1, i});
  }

  vtkRenderer* renderer = nullptr;
  vtkNew<vtkPoints> points;
  vtkNew<vtkUnsignedCharArray> colours;
  vtkNew<vtkCellArray> quads;
  vtkNew<vtkPolyData> shapes;
  vtkNew<vtkActor2D> actor;
  std::vector<vtkNew<vtkTextActor>>
      texts;  ///< Kept from frame to frame: VTK renders only text that has changed.
  std::size_t textsInUse = 0;
};

Canvas::Canvas(vtkRenderer& renderer) : parts_(std::make_unique<Parts>()) {
  parts_->renderer = &renderer;
  parts_->colours->SetNumberOfComponents(4);
  parts_->shapes->SetPoints(parts_->points);
  parts_->shapes->SetPolys(parts_->quads);
  parts_->shapes->GetPointData()->SetScalars(parts_->colours);
  const vtkNew<vtkPolyDataMapper2D> mapper;
  mapper->SetInputData(parts_->shapes);
  parts_->actor->SetMapper(mapper);
  renderer.AddViewProp(parts_->actor);
}

Canvas::~Canvas() {
  parts_->renderer->RemoveViewProp(parts_->actor);
  for (const auto& text : parts_->texts) parts_->renderer->RemoveViewProp(text);
}

void Canvas::begin() {
  parts_->points->Reset();
  parts_->colours->Reset();
  parts_->quads->Reset();
  parts_->textsInUse = 0;
}

void Canvas::finish() {
  parts_->points->Modified();
  parts_->colours->Modified();
  parts_->quads->Modified();
  parts_->shapes->Modified();
  parts_->actor->SetVisibility(static_cast<vtkTypeBool>(parts_->quads->GetNumberOfCells() > 0));
  for (std::size_t i = 0; i < parts_->texts.size(); ++i) {
    parts_->texts[i]->SetVisibility(static_cast<vtkTypeBool>(i < parts_->textsInUse));
  }
}

void Canvas::gradient(const Box& box, Colour bottom, Colour top) {
  const vtkIdType start = parts_->points->GetNumberOfPoints();
  parts_->addVertex(box.low, bottom);
  parts_->addVertex({box.high.x, box.low.y}, bottom);
  parts_->addVertex(box.high, top);
  parts_->addVertex({box.low.x, box.high.y}, top);
  parts_->quads->InsertNextCell({start, start + 1, start + 2, start + 3});
}

void Canvas::line(std::span<const Pixel> points, double width, Colour colour, double firstOpacity) {
  if (points.size() < 2) return;
  const std::size_t last = points.size() - 1;
  for (std::size_t i = 0; i <= last; ++i) {
    const Pixel along = points[std::min(i + 1, last)] - points[i == 0 ? 0 : i - 1];
    const Pixel normal = Pixel(-along.y, along.x) / std::max(glm::length(along), 1e-9);
    const double opacity = glm::mix(firstOpacity, 1.0, static_cast<double>(i) / static_cast<double>(last));
    parts_->addCrossSection(points[i], normal, width, colour.faded(opacity), i == 0);
  }
}

void Canvas::ring(Pixel centre, double radius, double width, Colour colour) {
  const int sides = static_cast<int>(std::clamp(6 * std::sqrt(radius), 16.0, 256.0));
  for (int i = 0; i <= sides; ++i) {
    const double angle = 2 * std::numbers::pi * i / sides;
    const Pixel outwards(std::cos(angle), std::sin(angle));
    parts_->addCrossSection(centre + radius * outwards, outwards, width, colour, i == 0);
  }
}

void Canvas::text(const std::string& text, Pixel anchor, const TextStyle& style) {
  if (text.empty()) return;
  if (parts_->textsInUse == parts_->texts.size()) parts_->renderer->AddViewProp(parts_->texts.emplace_back());
  vtkTextActor& actor = *parts_->texts[parts_->textsInUse++];
  actor.SetInput(text.c_str());
  actor.SetPosition(std::round(anchor.x), std::round(anchor.y));
  vtkTextProperty& property = *actor.GetTextProperty();
  // The charts and captions beside it have this font too. VTK's own ends with Latin-1.
  property.SetFontFamily(fullFontFile().empty() ? VTK_ARIAL : VTK_FONT_FILE);
  property.SetFontFile(fullFontFile().empty() ? nullptr : fullFontFile().c_str());
  property.SetFontSize(std::max(1, static_cast<int>(std::lround(style.size))));
  property.SetColor(style.colour.red / 255.0, style.colour.green / 255.0, style.colour.blue / 255.0);
  property.SetJustification(
      std::array{VTK_TEXT_LEFT, VTK_TEXT_CENTERED, VTK_TEXT_RIGHT}.at(static_cast<std::size_t>(style.align)));
  property.SetVerticalJustificationToCentered();
  property.SetOrientation(style.upright ? 90 : 0);
  property.SetBackgroundOpacity(style.backed ? 0.85 : 0);
  property.SetBold(static_cast<vtkTypeBool>(style.backed));
}

}  // namespace rotorlab
