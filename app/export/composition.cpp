#include "app/export/composition.h"

#include <fmt/format.h>
#include <QImage>
#include <QPainter>
#include <algorithm>

#include <QAbstractTextDocumentLayout>
#include <QTextDocument>
#include "app/charts/chart_board.h"
#include "app/qt/lesson_text.h"
#include "app/qt/qt_image.h"
#include "app/qt/qt_text.h"
#include "app/qt/theme.h"
#include "app/render/renderers.h"
#include "core/simulation/place_arguments.h"
#include "core/support/emphasis.h"
#include "lib/formats/png.h"

namespace rotorlab {
namespace {

/// Returns the room that is left.
QRect addTitle(QPainter& painter, QRect room, const std::string& title, double scale) {
  const QRect band(room.topLeft(), QSize(room.width(), static_cast<int>(44 * scale)));
  QFont font(figureTypeface);
  font.setPixelSize(std::max(1, static_cast<int>(22 * scale)));
  font.setBold(true);
  painter.setFont(font);
  painter.setPen(toQt(theme().text));
  painter.drawText(band, Qt::AlignHCenter | Qt::AlignBottom,
                   painter.fontMetrics().elidedText(qt(title).simplified(), Qt::ElideRight, band.width()));
  return room.adjusted(0, band.height(), 0, 0);
}

/// Beside the scene in a wide picture, and under it in any other. The type shrinks until all of the text
/// fits.
QRect addCaption(QPainter& painter, QRect room, const Caption& caption, double scale) {
  const bool standsBeside = room.width() > 1.3 * room.height();
  const QRect rest = standsBeside ? room.adjusted(room.width() * 29 / 100, 0, 0, 0)
                                  : room.adjusted(0, 0, 0, -room.height() * 3 / 10);
  const auto margin = static_cast<int>(14 * scale);
  const QRect box =
      (standsBeside ? room.adjusted(0, 0, -rest.width(), 0) : room.adjusted(0, rest.height(), 0, 0))
          .marginsRemoved({margin, margin, margin / 2, margin});
  QTextDocument document;
  document.setDocumentMargin(0);
  document.setTextWidth(box.width());
  document.setHtml(
      QString("<p style='color:%1'><b>%2</b></p>").arg(toQt(theme().dimText).name(), qt(caption.heading)) +
      qt(htmlOf(caption.text)) + pictureHtml(document, caption.picture, {box.width(), box.height() * 2 / 5}));
  QFont font(figureTypeface);
  for (int size = std::max(1, static_cast<int>(17 * scale)); size > 0; --size) {
    font.setPixelSize(size);
    document.setDefaultFont(font);
    if (document.size().height() <= box.height()) break;
  }
  QAbstractTextDocumentLayout::PaintContext context;
  context.palette.setColor(QPalette::Text, toQt(theme().text));
  painter.save();
  painter.setRenderHint(QPainter::SmoothPixmapTransform);
  painter.translate(box.topLeft());
  document.documentLayout()->draw(&painter, context);
  painter.restore();
  return rest;
}

QRect addCharts(QPainter& painter, QRect room, ChartBoard& charts, bool mayStandBeside, double scale) {
  const bool inColumn = mayStandBeside && room.width() > (charts.showsEcg() ? 1.1 : 1.5) * room.height();
  const bool isStacked = !inColumn && charts.showsOnlyTraces() && charts.countShown() == 2;
  const int beside = room.width() * (charts.showsEcg() ? 48 : 40) / 100;
  const QRect scenes = inColumn ? room.adjusted(0, 0, -beside, 0)
                                : room.adjusted(0, 0, 0, -room.height() * (isStacked ? 52 : 38) / 100);
  const QRect rest =
      inColumn ? room.adjusted(scenes.width(), 0, 0, 0) : room.adjusted(0, scenes.height(), 0, 0);
  charts.setInColumn(inColumn || isStacked);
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
                const std::string& title, ChartBoard* charts, const Caption* caption) {
  settings.view.showsColourBar = contents.colourBar;
  settings.view.showsTime = contents.time;
  settings.view.showsScale = contents.scale;
  settings.view.showsMarks = settings.view.showsMarks && contents.marks;
  settings.showsHandles = false;
  settings.scale = textScaleFor(settings.size);
  if (!contents.clicks) settings.cues.clear();
  if (!contents.copy) panels.resize(1);
  const bool hasCharts = contents.charts && charts != nullptr && charts->countShown() > 0;
  settings.omittedAids.insert(Aid::Role::Offers);
  for (const auto& [role, isKept] : {std::pair{Aid::Role::Names, contents.labels},
                                     {Aid::Role::Replies, contents.clicks},
                                     {Aid::Role::Locates, hasCharts}}) {
    if (!isKept) settings.omittedAids.insert(role);
  }
  if (panels.size() == 1 && !contents.title && !hasCharts && caption == nullptr)
    return panels[0].draw(settings);

  QImage image(settings.size.width, settings.size.height, QImage::Format_RGBX8888);
  image.fill(toQt(theme().background));
  QPainter painter(&image);
  QRect room = image.rect();
  if (contents.title) room = addTitle(painter, room, title, settings.scale);
  if (caption != nullptr) room = addCaption(painter, room, *caption, settings.scale);
  if (hasCharts) room = addCharts(painter, room, *charts, panels.size() == 1, settings.scale);
  settings.size = {room.width() / static_cast<int>(panels.size()), room.height()};
  settings.scale = std::min({settings.scale, settings.size.width / 480.0, settings.size.height / 270.0});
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
  const std::string unit = printedUnit(spec.shownUnit()).toStdString();
  // A narrow scene cuts the label short, and a drug's name is long.
  if (spec.isShownAsBlock && number != nullptr)
    return fmt::format("{:.4g} {}, {}", spec.shown(*number), unit, spec.label);
  return fmt::format(
      "{}: {}{}{}", spec.label,
      number != nullptr ? fmt::format("{:.4g}", spec.shown(*number)) : spec.shownChoice(toText(value)),
      unit.empty() ? "" : " ", unit);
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

std::vector<Marker> cuesOf(const LessonStep& step, const Description& description, const std::string& label) {
  const std::optional<Stroke> stroke = step.click ? strokeOf(*step.click) : std::nullopt;
  if (!stroke) return {};
  return {{Marker::Shape::Target, stroke->from, 0.045 * rendererFor(description).extent, cueColour, label,
           Marker::LabelPlace::Above}};
}

}  // namespace rotorlab
