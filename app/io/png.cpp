#include "app/io/png.h"

#include <QBuffer>
#include <QImage>

namespace rotorlab {

std::string encodePng(const Picture& picture) {
  const QImage upsideDown(picture.bytes.data(), picture.size.width, picture.size.height,
                          QImage::Format_RGBX8888);
  QBuffer file;
  if (!upsideDown.convertToFormat(QImage::Format_RGB888).mirrored().save(&file, "PNG")) {
    throw RunError("The picture could not be encoded as PNG.");
  }
  return file.data().toStdString();
}

}  // namespace rotorlab
