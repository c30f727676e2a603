#include "core/cardiac/shapes/label_images.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/cardiac/shapes/shape_parts.h"
#include "core/geometry/vectors.h"

namespace rotorlab {
namespace {

Grid samplesOf(const LabelImage& image) {
  return {image.size.x, image.size.y, 1, "", image.size.z};
}

std::string nameOfSample(const LabelImage& image, std::size_t sample) {
  const NodeIndex index = samplesOf(image).indexOf(sample);
  return fmt::format("voxel ({}, {}, {})", index.x, index.y, index.z);
}

void checkLabels(LabelImage& image, const std::string& file) {
  const auto first = std::ranges::find_if(image.labels, [](float value) { return value != 0; });
  const float only = first == image.labels.end() ? 1 : *first;
  if (std::ranges::all_of(image.labels, [only](float value) { return value == 0 || value == only; })) {
    std::ranges::replace(image.labels, only, label::tissue);
  }
  for (std::size_t sample = 0; sample < image.labels.size(); ++sample) {
    const float value = image.labels[sample];
    if (value >= 0 && value < label::firstNamed && value == std::floor(value)) continue;
    throw InputError(file, fmt::format("{} has the label {}. Relabel it: 0 is outside, 1 tissue, 2 border "
                                       "zone, 3 scar, and 4 to {} are further regions. If the labels are in "
                                       "another array, set tissue.label_array.",
                                       nameOfSample(image, sample), value, label::firstNamed - 1));
  }
  // Each label becomes a region with all the parameters of a cell.
  constexpr std::size_t mostLabels = 200;
  if (const std::size_t count = std::set(image.labels.begin(), image.labels.end()).size();
      count > mostLabels) {
    throw InputError(file,
                     fmt::format("the image has {} different values, so it looks like a scan and not like "
                                 "labels. Segment it into at most {} regions.",
                                 count, mostLabels));
  }
}

/// The resampling of a mesh gives 0 both to what lies outside it and to what it labelled 0.
void noteZerosInsideTheMesh(LabelImage& image) {
  std::size_t count = 0;
  for (std::size_t sample = 0; sample < image.isHidden.size(); ++sample)
    count += !image.isHidden[sample] && image.labels[sample] == 0 ? 1 : 0;
  if (count == 0 || std::ranges::count(image.isHidden, true) == 0) return;
  image.notices.push_back(fmt::format(
      "{} voxels lie inside the mesh that was resampled, but have the label 0, and are taken as outside. "
      "tissue.label.0 = tissue takes them in.",
      count));
}

}  // namespace

std::map<Label, Label> declareLabels(ParameterReader& reader, LabelImage& image, const std::string& file,
                                     bool allAreTissue) {
  checkLabels(image, file);
  std::map<Label, Label> meanings = {{label::outside, label::outside}};
  for (const float value : std::set(image.labels.begin(), image.labels.end())) {
    const auto own = static_cast<Label>(value);
    meanings[own] =
        image.hasNumbers ? declareMeaning(reader, own, allAreTissue && own != 0 ? label::tissue : own) : own;
  }
  if (std::ranges::all_of(meanings, [](const auto& entry) { return entry.second == label::outside; })) {
    throw InputError(
        file,
        "the mask is empty. Tissue is light in a picture, and has a label other than 0 in an image, "
        "unless tissue.label.0 = tissue.");
  }
  if (!reader.declared().isChosen("tissue.label.0")) noteZerosInsideTheMesh(image);
  std::vector<std::int32_t> labels;
  for (const auto& entry : meanings) {
    if (entry.first != 0 && allAreTissue) labels.push_back(entry.first);
  }
  noteLabelsTakenAsTissue(reader, labels, image.notices);
  return meanings;
}

void normaliseFibres(LabelImage& image, const std::map<Label, Label>& meanings, const std::string& file) {
  for (std::size_t sample = 0; sample < image.fibres.size(); ++sample) {
    Direction& fibre = image.fibres[sample];
    const float length = std::hypot(fibre[0], fibre[1], fibre[2]);
    if (std::isnormal(length)) {
      for (float& part : fibre) part /= length;
    } else if (!isLiving(meanings.at(static_cast<Label>(image.labels[sample]))) ||
               (!image.isHidden.empty() && image.isHidden[sample])) {
      fibre = {1, 0, 0};
    } else {
      throw InputError(
          file, fmt::format("the fibre of {} is ({}, {}, {}), which has no direction. Give "
                            "every tissue voxel a finite fibre "
                            "that is not zero, or set tissue.fibre_array = none to use tissue.fibre_angle.",
                            nameOfSample(image, sample), fibre[0], fibre[1], fibre[2]));
    }
  }
}

std::size_t sampleAt(const LabelImage& image, glm::dvec3 pitch, glm::dvec3 point) {
  return samplesOf(image).nodeAt(
      nodeOf(glm::clamp(point / pitch, glm::dvec3(0), glm::dvec3(vectorOf(image.size)) - 1.0)));
}

std::vector<float> atSites(const LabelImage& image, const std::vector<float>& array, glm::dvec3 pitch,
                           const Grid& grid) {
  std::vector<float> values(grid.nodeCount());
  forEachNodeOf(grid, [&](glm::ivec3 index, std::size_t site) {
    values[site] = array[sampleAt(image, pitch, (glm::dvec3(index) + 0.5) * grid.spacing)];
  });
  return values;
}

}  // namespace rotorlab
