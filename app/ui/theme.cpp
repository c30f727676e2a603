#include "app/ui/theme.h"

#include <QApplication>
#include <QBuffer>
#include <QImageReader>
#include <QPalette>

#include "app/ui/qt_text.h"
#include "core/support/resources.h"

namespace rotorlab {

void applyTheme() {
  QApplication::setStyle("Fusion");
  QPalette palette(QColor(0x2d333e), QColor(0x1f242c));
  palette.setColor(QPalette::Base, toQt(backgroundColour));
  palette.setColor(QPalette::AlternateBase, QColor(0x1f242c));
  palette.setColor(QPalette::ToolTipBase, QColor(0x2d333e));
  palette.setColor(QPalette::Highlight, QColor(0x2f74c0));
  palette.setColor(QPalette::PlaceholderText, toQt(dimTextColour));
  for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText,
                          QPalette::HighlightedText}) {
    palette.setColor(role, toQt(textColour));
    palette.setColor(QPalette::Disabled, role, QColor(0x6c7584));
  }
  QApplication::setPalette(palette);
  qApp->setStyleSheet(qt(resource("resources/theme.qss")));
  QApplication::setWindowIcon(icon("rotorlab"));
}

QIcon icon(const std::string& name) {
  QByteArray svg = QByteArray::fromStdString(findResource("resources/icons/" + name + ".svg").value_or(""));
  QIcon result;
  for (const int side : {20, 30, 40, 64}) {
    QBuffer buffer(&svg);
    QImageReader reader(&buffer, "svg");
    reader.setScaledSize({side, side});
    result.addPixmap(QPixmap::fromImage(reader.read()));
  }
  return result;
}

}  // namespace rotorlab
