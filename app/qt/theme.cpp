#include "app/qt/theme.h"

#include <QApplication>
#include <QIconEngine>
#include <QPainter>
#include <QPalette>
#include <QSvgRenderer>

#include <QProxyStyle>
#include <QStyleOption>
#include "app/qt/qt_text.h"
#include "core/support/resources.h"

namespace rotorlab {
namespace {

/// An icon that is drawn in the text colour of the current theme.
class ThemedIcon final : public QIconEngine {
 public:
  explicit ThemedIcon(QByteArray svg) : svg_(std::move(svg)) {}

  QIconEngine* clone() const override { return new ThemedIcon(svg_); }

  QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State /*state*/) override {
    const QColor colour =
        mode == QIcon::Disabled ? toQt(theme().rule).lighter(theme().isLight ? 90 : 150) : toQt(theme().text);
    QPixmap drawn(size);
    drawn.fill(Qt::transparent);
    // Not through QImageReader, whose plugin for SVG is a separate package on some systems.
    QPainter painter(&drawn);
    QSvgRenderer(QByteArray(svg_).replace("#e6e9ef", colour.name().toLatin1())).render(&painter);
    painter.end();
    return drawn;
  }

  void paint(QPainter* painter, const QRect& area, QIcon::Mode mode, QIcon::State state) override {
    painter->drawPixmap(area, pixmap(area.size() * painter->device()->devicePixelRatioF(), mode, state));
  }

 private:
  QByteArray svg_;
};

/// Fusion's own tick boxes and radio buttons can hardly be seen on a dark panel.
class ClearTicks final : public QProxyStyle {
 public:
  ClearTicks() : QProxyStyle("Fusion") {}

  void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                     const QWidget* widget) const override {
    if (element != PE_IndicatorCheckBox && element != PE_IndicatorRadioButton) {
      QProxyStyle::drawPrimitive(element, option, painter, widget);
      return;
    }
    const bool isOn = option->state.testFlag(State_On);
    const QRectF box = QRectF(option->rect).adjusted(0.5, 0.5, -0.5, -0.5);
    const double corner = element == PE_IndicatorCheckBox ? 3 : box.width() / 2;
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(toQt(option->state.testFlag(State_HasFocus) ? theme().cue : theme().dimText));
    painter->setBrush(toQt(isOn ? theme().accent : theme().background));
    painter->drawRoundedRect(box, corner, corner);
    const auto at = [&](double x, double y) {
      return box.topLeft() + QPointF(x * box.width(), y * box.height());
    };
    painter->setPen(QPen(Qt::white, box.width() / 7, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    if (isOn) painter->drawPolyline(QPolygonF({at(0.24, 0.52), at(0.43, 0.72), at(0.77, 0.3)}));
    painter->restore();
  }
};

}  // namespace

void applyTheme() {
  const Theme& now = theme();
  if (qApp->styleSheet().isEmpty()) QApplication::setStyle(new ClearTicks);
  QPalette palette(toQt(now.raised), toQt(now.panel));
  palette.setColor(QPalette::Base, toQt(now.background));
  palette.setColor(QPalette::AlternateBase, toQt(now.panel));
  palette.setColor(QPalette::ToolTipBase, toQt(now.raised));
  palette.setColor(QPalette::Highlight, toQt(now.chosen));
  palette.setColor(QPalette::Link, toQt(now.accent).lighter(now.isLight ? 100 : 135));
  palette.setColor(QPalette::PlaceholderText, toQt(now.dimText));
  for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText,
                          QPalette::HighlightedText}) {
    palette.setColor(role, toQt(now.text));
    palette.setColor(QPalette::Disabled, role, QColor(0x7c8594));
  }
  QApplication::setPalette(palette);

  QString sheet = qt(resource("resources/theme.qss"));
  for (const auto& [name, colour] : {std::pair{"$background", now.background},
                                     {"$text", now.text},
                                     {"$dim", now.dimText},
                                     {"$panel", now.panel},
                                     {"$raised", now.raised},
                                     {"$rule", now.rule},
                                     {"$chosen", now.chosen},
                                     {"$accent", now.accent},
                                     {"$notice", now.notice},
                                     {"$error", now.error},
                                     {"$cue", now.cue}})
    sheet.replace(name, toQt(colour).name());
  qApp->setStyleSheet(sheet);
  QApplication::setWindowIcon(icon("rotorlab"));
}

QIcon icon(const std::string& name) {
  const std::optional<std::string> svg = findResource("resources/icons/" + name + ".svg");
  return svg ? QIcon(new ThemedIcon(QByteArray::fromStdString(*svg))) : QIcon();
}

}  // namespace rotorlab
