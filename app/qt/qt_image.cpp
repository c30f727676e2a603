#include "app/qt/qt_image.h"

namespace rotorlab {

namespace {

QImage flipped(const QImage& image) {
#if QT_VERSION >= QT_VERSION_CHECK(6, 9, 0)
  return image.flipped();
#else
  return image.mirrored();
#endif
}

}  // namespace

QImage imageOf(const Picture& picture) {
  return flipped(
      QImage(picture.bytes.data(), picture.size.width, picture.size.height, QImage::Format_RGBX8888));
}

Picture pictureOf(const QImage& image) {
  const QImage upsideDown = flipped(image.convertToFormat(QImage::Format_RGBX8888));
  return {{image.width(), image.height()},
          {upsideDown.constBits(), upsideDown.constBits() + upsideDown.sizeInBytes()}};
}

}  // namespace rotorlab
