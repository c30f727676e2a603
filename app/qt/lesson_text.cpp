#include "app/qt/lesson_text.h"

#include <QGuiApplication>
#include <QImage>
#include <QTextDocument>
#include <QUrl>
#include <QVariant>

namespace rotorlab {

QString pictureHtml(QTextDocument& document, const std::shared_ptr<const std::string>& bytes, QSize room) {
  if (!bytes) return {};
  const QImage image = QImage::fromData(QByteArray::fromStdString(*bytes));
  if (image.isNull()) return "<p><i>The picture of this step is damaged, and cannot be shown.</i></p>";
  const QSize size =
      image.size().scaled(room.boundedTo(2 * image.size()), Qt::KeepAspectRatio).expandedTo({1, 1});
  // A text view would scale it without smoothing, so it gets the pixels that the screen has.
  document.addResource(
      QTextDocument::ImageResource, QUrl("picture"),
      image.scaled(qApp->devicePixelRatio() * size, Qt::IgnoreAspectRatio, Qt::SmoothTransformation));
  return QString("<p><img src='picture' width='%1' height='%2'></p>").arg(size.width()).arg(size.height());
}

}  // namespace rotorlab
