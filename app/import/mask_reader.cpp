#include <QImage>
#include <algorithm>

#include "app/import/shape_readers.h"
#include "core/support/files.h"

namespace rotorlab {
namespace {

std::uint8_t labelOfColour(QRgb colour) {
  constexpr int half = 128;
  const int red = qRed(colour);
  const int green = qGreen(colour);
  const int blue = qBlue(colour);
  if (qAlpha(colour) < half || std::max({red, green, blue}) < half) return label::outside;
  if (2 * blue > std::max(red, green)) return label::tissue;
  return 2 * green > red ? label::border : label::scar;
}

}  // namespace

LabelImage readMask(const std::filesystem::path& file) {
  const QImage picture = QImage::fromData(QByteArray::fromStdString(readFile(file)), "PNG");
  if (picture.isNull()) {
    throw InputError(
        file.string(),
        "cannot be read as a PNG picture. It is damaged, too large, or in another format; save it again.");
  }
  std::vector<QRgb> pixels;
  for (int y = picture.height() - 1; y >= 0; --y) {
    for (int x = 0; x < picture.width(); ++x) pixels.push_back(picture.pixel(x, y));
  }
  const bool holdsLabels =
      std::ranges::all_of(pixels, [](QRgb colour) { return qIsGray(colour) && qRed(colour) <= label::last; });
  LabelImage image{{picture.width(), picture.height(), 1}};
  for (const QRgb colour : pixels)
    image.labels.push_back(static_cast<float>(holdsLabels ? qRed(colour) : labelOfColour(colour)));
  return image;
}

}  // namespace rotorlab
