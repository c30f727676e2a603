#include <fmt/core.h>

#include <algorithm>
#include <glm/glm.hpp>

#include "core/support/files.h"
#include "core/support/text.h"
#include "core/tissue/shape_parts.h"

namespace rotorlab {
namespace {

constexpr std::array<std::pair<const char*, double>, 5> millimetresIn = {
    {{"mm", 1}, {"cm", 10}, {"m", 1000}, {"um", 1e-3}, {"nm", 1e-6}}};

/// Millimetres in a unit of the file. Files do not say what their unit is, so it is refused if the
/// tissue would have an unlikely size, and another unit would mend that.
double declareUnit(ParameterReader& reader, double longestSide, const std::string& file) {
  constexpr double smallest = 2;
  constexpr double largest = 500;
  ParameterSpec spec{.key = "tissue.unit",
                     .label = "Unit of the file",
                     .initial = "mm",
                     .help = "The unit of the lengths in the file."};
  for (const auto& unit : millimetresIn) spec.choices.emplace_back(unit.first);
  const bool isGiven = reader.isGiven(spec.key);
  const std::string chosen = reader.text(spec);
  const double factor =
      std::ranges::find_if(millimetresIn, [&](const auto& unit) { return chosen == unit.first; })->second;
  if (isGiven || (longestSide >= smallest && longestSide <= largest)) return factor;
  std::string readings;
  for (const auto& [name, millimetres] : millimetresIn) {
    const double side = longestSide * millimetres;
    if (side >= smallest && side <= largest)
      readings += fmt::format(" With tissue.unit = {} it is {:.4g} mm.", name, side);
  }
  throw InputError(file, fmt::format("the shape is {:.4g} units long, which is unlikely if they are mm. Say "
                                     "what they are with tissue.unit ({}).{}",
                                     longestSide, describeRange(spec), readings));
}

Anatomy fromSurface(ParameterReader& reader, Surface surface, const std::string& file) {
  requireClosed(surface, file);
  const auto [low, high] = surface.bounds();
  const double factor = declareUnit(reader, std::max({high.x - low.x, high.y - low.y, high.z - low.z}), file);
  for (Point& point : surface.points)
    point = {(point.x - low.x) * factor, (point.y - low.y) * factor, (point.z - low.z) * factor};
  const Point extent = surface.bounds()[1];
  const FibreRule fibres(reader, 0);
  const Grid grid = gridOver(extent, declareSpacing(reader, 0.5), file);
  const std::vector<std::uint8_t> inside = voxelsInside(surface, grid);
  return sampleAnatomy(grid, file, [&](Point centre) {
    const glm::ivec3 voxel(glm::dvec3(centre.x, centre.y, centre.z) / grid.spacing);
    return inside[grid.nodeAt(voxel.x, voxel.y, voxel.z)] == 0
               ? Voxel()
               : Voxel{label::tissue, fibres.at(centre.z / extent.z)};
  });
}

Grid samplesOf(const LabelImage& image) {
  return {image.size.x, image.size.y, 1, "", image.size.z};
}

std::string nameOfSample(const LabelImage& image, std::size_t sample) {
  const NodeIndex index = samplesOf(image).indexOf(sample);
  return fmt::format("voxel ({}, {}, {})", index.x, index.y, index.z);
}

/// An image with one value besides 0 is a plain mask, whatever that value is.
void checkLabels(LabelImage& image, const std::string& file) {
  const auto first = std::ranges::find_if(image.labels, [](float value) { return value != 0; });
  if (first == image.labels.end()) {
    throw InputError(
        file, "the mask is empty. Tissue is light in a picture, and has a label other than 0 in an image.");
  }
  const float only = *first;
  if (std::ranges::all_of(image.labels, [only](float value) { return value == 0 || value == only; })) {
    std::ranges::replace(image.labels, only, label::tissue);
  }
  for (std::size_t sample = 0; sample < image.labels.size(); ++sample) {
    const float value = image.labels[sample];
    if (value >= 0 && value <= label::last && value == std::floor(value)) continue;
    throw InputError(file, fmt::format("{} has the label {}. Relabel it: 0 is outside, 1 tissue, 2 border "
                                       "zone, 3 scar, and 4 to {} are further regions.",
                                       nameOfSample(image, sample), value, label::last));
  }
}

void normaliseFibres(LabelImage& image, const std::string& file) {
  for (std::size_t sample = 0; sample < image.fibres.size(); ++sample) {
    Direction& fibre = image.fibres[sample];
    const float length = std::hypot(fibre[0], fibre[1], fibre[2]);
    if (std::isnormal(length)) {
      for (float& part : fibre) part /= length;
    } else if (image.labels[sample] == label::outside || image.labels[sample] == label::scar) {
      fibre = Voxel().fibre;
    } else {
      throw InputError(file, fmt::format("the fibre of {} is ({}, {}, {}), which has no direction. Give "
                                         "every tissue voxel a finite fibre "
                                         "that is not zero, or remove the array to use tissue.fibre_angle.",
                                         nameOfSample(image, sample), fibre[0], fibre[1], fibre[2]));
    }
  }
}

/// `pitch` is the size of a sample in mm. A flat image is given a depth.
Anatomy fromImage(ParameterReader& reader, LabelImage image, glm::dvec3 pitch, double usualSpacing,
                  const std::string& file) {
  checkLabels(image, file);
  normaliseFibres(image, file);
  if (image.size.z == 1)
    pitch.z = declareLength(reader, "depth", "Depth", 2, "The picture is repeated through this depth.");
  const glm::dvec3 size(image.size.x, image.size.y, image.size.z);
  const glm::dvec3 extent = size * pitch;
  const std::optional<FibreRule> rule =
      image.fibres.empty() ? std::optional(FibreRule(reader, 0)) : std::nullopt;
  const Grid grid = gridOver({extent.x, extent.y, extent.z}, declareSpacing(reader, usualSpacing), file);
  const Grid samples = samplesOf(image);
  return sampleAnatomy(grid, file, [&](Point centre) {
    const glm::ivec3 nearest(glm::min(glm::dvec3(centre.x, centre.y, centre.z) / pitch, size - 1.0));
    const std::size_t sample = samples.nodeAt(nearest.x, nearest.y, nearest.z);
    return Voxel{static_cast<std::uint8_t>(image.labels[sample]),
                 rule ? rule->at(centre.z / extent.z) : image.fibres[sample]};
  });
}

}  // namespace

std::vector<std::string> shapeExtensions() {
  return {".png", ".vti", ".vtk", ".stl", ".ply", ".obj"};
}

Anatomy shapeFromFile(ParameterReader& reader, const std::filesystem::path& file,
                      const ShapeReaders& readers) {
  const std::string extension = extensionOf(file);
  if (extension == ".png") {
    LabelImage mask = readers.mask(file);
    const double pitch = declareLength(reader, "width", "Width", 100, "Of the whole picture.") / mask.size.x;
    return fromImage(reader, std::move(mask), glm::dvec3(pitch), 0.5, file.string());
  }
  if (extension != ".vti" && extension != ".vtk")
    return fromSurface(reader, readers.surface(file), file.string());

  LabelImage image = readers.image(file);
  const glm::dvec3 spacing(image.spacing.x, image.spacing.y,
                           image.size.z == 1 ? image.spacing.x : image.spacing.z);
  const double finest = std::min({spacing.x, spacing.y, spacing.z});
  if (!(finest > 0) || !std::isfinite(spacing.x + spacing.y + spacing.z)) {
    throw InputError(file.string(),
                     "the image's spacing must be three positive numbers. Resample it, and save it again.");
  }
  const glm::dvec3 extent = spacing * glm::dvec3(image.size.x, image.size.y, image.size.z);
  const double factor = declareUnit(reader, std::max({extent.x, extent.y, extent.z}), file.string());
  const double ownSpacing = std::clamp(truncateToDigits(finest * factor * (1 + 1e-6), 5), 0.001, 5.0);
  return fromImage(reader, std::move(image), spacing * factor, ownSpacing, file.string());
}

}  // namespace rotorlab
