#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "core/cardiac/shapes/label_images.h"
#include "core/geometry/vectors.h"
#include "core/support/files.h"
#include "core/support/text.h"

namespace rotorlab {
namespace {

const std::vector<float>& fieldArrayOf(const LabelImage& image, const std::string& name,
                                       const std::filesystem::path& file) {
  const auto array = image.arrays.size() == 1 ? image.arrays.begin() : image.arrays.find(name);
  if (array != image.arrays.end()) return array->second;
  std::vector<std::string> names;
  names.reserve(image.arrays.size());
  for (const auto& entry : image.arrays) names.push_back(entry.first);
  throw InputError(
      file.string(),
      fmt::format("the image has the arrays {}. Choose one by its name, as in fields.NAME = \"{}\".",
                  join(names, ", "), file.filename().string()));
}

/// The array at the places of the sites in the shape's file. Nothing if the image leaves out a living site.
std::optional<std::vector<float>> atPlacesInFile(const LabelImage& image, const std::vector<float>& array,
                                                 const Domain& domain) {
  const glm::dvec3 pitch = vectorOf(image.spacing);
  const glm::dvec3 counts = vectorOf(image.size);
  // The grid rounds the shape's sides, so its last sites may stick out a little.
  const double slack = domain.grid.spacing * domain.placement.scale.x / 2;
  std::vector<float> values(domain.labels.size());
  for (std::size_t site = 0; site < values.size(); ++site) {
    glm::dvec3 place = vectorOf(image.placement.fromFile(domain.placeInFile(domain.positionOfSite(site))));
    if (image.size.z == 1) place.z = 0;
    const bool isInside = glm::all(glm::greaterThanEqual(place, glm::dvec3(-slack))) &&
                          glm::all(glm::lessThanEqual(place, counts * pitch + slack));
    if (!isInside && isLiving(domain.labels[site])) return std::nullopt;
    values[site] = array[sampleAt(image, glm::max(pitch, 1e-300), place)];
  }
  return values;
}

void noteStretching(const LabelImage& image, glm::dvec3 pitch, const std::string& file,
                    std::vector<std::string>& notices) {
  const glm::dvec3 stretch = pitch / vectorOf(image.spacing);
  const auto isKept = [](int samples, double factor) { return samples == 1 || std::abs(factor - 1) < 0.02; };
  if (isKept(image.size.x, stretch.x) && isKept(image.size.y, stretch.y) && isKept(image.size.z, stretch.z) &&
      glm::length(vectorOf(image.placement.origin)) <= glm::length(vectorOf(image.spacing)))
    return;
  notices.push_back(fmt::format(
      "{} is stretched over the whole grid, whatever its origin and spacing say. An image is read at its own "
      "places if it covers a shape that comes from an image or a surface.",
      file));
}

}  // namespace

bool namesFieldFile(const std::string& text) {
  const std::string extension = contentExtensionOf(text);
  return extension == ".png" || extension == ".vti" || extension == ".vtk" || extension == ".nii";
}

std::vector<float> readFieldFile(const std::filesystem::path& file, const std::string& name,
                                 const Domain& domain, const ShapeReaders& readers,
                                 std::vector<std::string>& notices) {
  const bool isPicture = extensionOf(file) == ".png";
  const LabelImage image = isPicture ? readers.mask(file) : readers.image(file, {.fibres = "none"});
  const std::vector<float>& array = fieldArrayOf(image, name, file);
  if (!isPicture && domain.isPlacedByFile) {
    if (std::optional<std::vector<float>> values = atPlacesInFile(image, array, domain))
      return *std::move(values);
  }
  if (domain.mesh) {
    throw InputError(
        file.string(),
        "the image does not cover the mesh. A field on a mesh is an array of the mesh, a .dat or .vtx file, "
        "or an image in the same coordinates and unit.");
  }
  if (image.placement.isTurned()) {
    throw InputError(file.string(),
                     "the image is turned by its Direction, but does not cover a shape from a file, so it "
                     "cannot be placed. Resample it onto the axes x, y and z.");
  }
  const glm::dvec3 pitch =
      glm::dvec3(vectorOf(domain.siteCounts())) * domain.grid.spacing / glm::dvec3(vectorOf(image.size));
  if (!isPicture) noteStretching(image, pitch, file.filename().string(), notices);
  return atSites(image, array, pitch, domain.grid);
}

}  // namespace rotorlab
