#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <span>

#include "lib/formats/png.h"
#include "lib/formats/shape_readers.h"

namespace rotorlab {
namespace {

/// Red, green, blue and alpha, of 16 bits each.
using MaskPixel = std::span<const std::uint16_t, 4>;

constexpr int brightest = 65535;
/// A grey picture of 8 bits that has no brighter pixel than this holds labels.
constexpr int largestGreyLabel = 8;

int eightBitsOf(std::uint16_t sample) {
  return (sample + 128) / 257;
}

std::uint8_t labelOfColour(MaskPixel pixel) {
  constexpr int half = 128;
  const int red = eightBitsOf(pixel[0]);
  const int green = eightBitsOf(pixel[1]);
  const int blue = eightBitsOf(pixel[2]);
  if (eightBitsOf(pixel[3]) < half || std::max({red, green, blue}) < half) return label::outside;
  if (2 * blue > std::max(red, green)) return label::tissue;
  return 2 * green > red ? label::border : label::scar;
}

/// The luma of ITU-R BT.601, from 0 to 1.
float brightnessOf(MaskPixel pixel) {
  return static_cast<float>((299 * pixel[0] + 587 * pixel[1] + 114 * pixel[2]) / (1000.0 * brightest));
}

/// A few distinct greys are probably labels, whereas many are the soft edge of a drawing.
void noteMergedGreys(const std::vector<float>& brightness, std::vector<std::string>& notices) {
  constexpr std::size_t mostLabels = 16;
  const std::set<float> greys(brightness.begin(), brightness.end());
  if (greys.size() <= 2 || greys.size() > mostLabels) return;
  notices.push_back(fmt::format(
      "The picture has {} greys. Those from 128 up are all taken as tissue, and darker ones as outside. To "
      "keep "
      "them apart, number them from 0 to {}, or pick them out with region.NAME.where and the field grey.",
      greys.size(), largestGreyLabel));
}

}  // namespace

LabelImage readMask(const std::filesystem::path& file) {
  const PngImage picture = readPng(file);
  const std::size_t count = picture.samples.size() / MaskPixel::extent;
  const auto pixelAt = [&](std::size_t i) {
    return MaskPixel(&picture.samples[i * MaskPixel::extent], MaskPixel::extent);
  };
  bool isGrey = true;
  bool hasSixteenBits = false;
  std::uint16_t largest = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const MaskPixel pixel = pixelAt(i);
    isGrey = isGrey && eightBitsOf(pixel[0]) == eightBitsOf(pixel[1]) &&
             eightBitsOf(pixel[0]) == eightBitsOf(pixel[2]);
    hasSixteenBits = hasSixteenBits || pixel[0] % 257 != 0;
    largest = std::max(largest, pixel[0]);
  }
  LabelImage image{{picture.size.width, picture.size.height, 1}};
  // Segmentation programs write labels into 16 bits without scaling them.
  image.hasNumbers =
      isGrey && (hasSixteenBits ? largest < label::firstNamed : eightBitsOf(largest) <= largestGreyLabel);
  const auto labelOf = [&](MaskPixel pixel) -> int {
    if (!image.hasNumbers) return labelOfColour(pixel);
    return hasSixteenBits ? pixel[0] : eightBitsOf(pixel[0]);
  };
  std::vector<float>& grey = image.arrays["grey"];
  for (std::size_t i = 0; i < count; ++i) {
    image.labels.push_back(static_cast<float>(labelOf(pixelAt(i))));
    grey.push_back(brightnessOf(pixelAt(i)));
  }
  if (isGrey && !image.hasNumbers) noteMergedGreys(grey, image.notices);
  return image;
}

}  // namespace rotorlab
