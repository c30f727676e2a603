#include "app/export/composition.h"

#include <fmt/format.h>
#include <QImage>
#include <QPainter>
#include <algorithm>

#include "app/charts/chart_board.h"
#include "app/qt/qt_image.h"
#include "app/qt/qt_text.h"
#include "app/qt/theme.h"
#include "app/render/renderers.h"
#include "core/simulation/place_arguments.h"
#include "lib/formats/png.h"

namespace rotorlab {
namespace {

/// Returns the room that is left.
QRect addTitle(QPainter& painter, QRect room, const std::string& title, double scale) {
  const QRect band(room.topLeft(), QSize(room.width(), static_cast<int>(44 * scale)));
  QFont font = painter.font();
  font.setPixelSize(std::max(1, static_cast<int>(22 * scale)));
  font.setBold(true);
  painter.setFont(font);
  painter.setPen(toQt(theme().text));
  painter.drawText(band, Qt::AlignHCenter | Qt::AlignBottom,
                   painter.fontMetrics().elidedText(qt(title).simplified(), Qt::ElideRight, band.width()));
  return room.adjusted(0, band.height(), 0, 0);
}

QRect addCharts(QPainter& painter, QRect room, ChartBoard& charts, bool mayStandBeside, double scale) {
  const bool inColumn = mayStandBeside && room.width() > 1.3 * room.height();
  const QRect scenes = inColumn ? room.adjusted(0, 0, -room.width() * 2 / 5, 0)
                                : room.adjusted(0, 0, 0, -room.height() * 3 / 10);
  const QRect rest =
      inColumn ? room.adjusted(scenes.width(), 0, 0, 0) : room.adjusted(0, scenes.height(), 0, 0);
  charts.setInColumn(inColumn);
  // Many charts get smaller text, so that each stays whole.
  const QSizeF least = charts.reserveRoom();
  scale = std::min({scale, rest.width() / least.width(), rest.height() / least.height()});
  const QSize logical = rest.size() / scale;
  // Qt takes a pixel ratio below 1 for 1, so small charts are drawn larger and then shrunk.
  QImage image(scale < 1 ? 2 * logical : rest.size(), QImage::Format_RGB32);
  image.fill(toQt(theme().background));
  image.setDevicePixelRatio(scale < 1 ? 2 : scale);
  {
    QPainter own(&image);
    charts.paintInto(own, logical);
  }
  painter.drawImage(rest, image.scaled(rest.size(), Qt::IgnoreAspectRatio, Qt::SmoothTransformation));
  return scenes;
}

}  // namespace

Picture compose(RenderSettings settings, const Contents& contents, std::vector<Panel> panels,
                const std::string& title, ChartBoard* charts) {
  settings.view.showsColourBar = contents.colourBar;
  settings.view.showsTime = contents.time;
  settings.view.showsScale = contents.scale;
  settings.view.showsMarks = settings.view.showsMarks && contents.marks;
  settings.showsHandles = false;
  settings.scale = textScaleFor(settings.size);
  if (!contents.clicks) settings.cues.clear();
  if (!contents.copy) panels.resize(1);
  const bool hasCharts = contents.charts && charts != nullptr && charts->countShown() > 0;
  if (panels.size() == 1 && !contents.title && !hasCharts) return panels[0].draw(settings);

  QImage image(settings.size.width, settings.size.height, QImage::Format_RGBX8888);
  image.fill(toQt(theme().background));
  QPainter painter(&image);
  QRect room = image.rect();
  if (contents.title) room = addTitle(painter, room, title, settings.scale);
  if (hasCharts) room = addCharts(painter, room, *charts, panels.size() == 1, settings.scale);
  settings.size = {room.width() / static_cast<int>(panels.size()), room.height()};
  settings.scale = std::min(settings.scale, settings.size.width / 440.0);
  QPoint corner = room.topLeft();
  for (const Panel& panel : panels) {
    if (panels.size() > 1) settings.label = panel.label;
    painter.drawImage(corner, imageOf(panel.draw(settings)));
    corner.rx() += settings.size.width;
  }
  painter.end();
  return pictureOf(image);
}

std::string labelOfSide(const ParameterSpec& spec, const Value& value) {
  const double* number = std::get_if<double>(&value);
  return fmt::format("{}: {}{}{}", spec.label,
                     number != nullptr ? fmt::format("{:.4g}", *number) : toText(value),
                     spec.unit.empty() ? "" : " ", spec.unit);
}

std::vector<Marker> ripplesAt(double time, double duration, const std::vector<Event>& events,
                              const Description& description) {
  const double side = rendererFor(description).extent;
  std::vector<Marker> ripples;
  for (const Event& event : events) {
    const double age = (time - event.time) / duration;
    if (event.time == 0 || age < 0 || age >= 1 || event.condition || side == 0) continue;
    const std::optional<Stroke> stroke = strokeOf(event);
    if (!stroke) continue;
    // A drag is marked only where the pointer is now.
    const bool isDrag = stroke->from.x != stroke->to.x || stroke->from.y != stroke->to.y;
    if (isDrag && !ripples.empty()) ripples.pop_back();
    ripples.push_back({Marker::Shape::Target, isDrag ? stroke->to : stroke->from, side * (0.02 + 0.05 * age),
                       accentColour});
  }
  return ripples;
}

}  // namespace rotorlab
