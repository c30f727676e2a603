#pragma once

#include <glm/vec3.hpp>

#include "core/cardiac/shapes/shapes.h"

// What the samples of a picture or an image mean. `pitch` is the size of a sample in mm.
namespace rotorlab {

/// Checks the labels, and declares tissue.label.N for each. Returns what each stands for. An image with one
/// value besides 0 is a plain mask, and that value becomes 1. Unless the user says otherwise, 2 is border
/// zone and 3 scar; or with `allAreTissue`, all but 0 are plain tissue. Throws InputError.
std::map<Label, Label> declareLabels(ParameterReader& reader, LabelImage& image, const std::string& file,
                                     bool allAreTissue);

/// Throws InputError if a living sample has no direction.
void normaliseFibres(LabelImage& image, const std::map<Label, Label>& meanings, const std::string& file);

/// The sample that contains a point, or else the nearest.
std::size_t sampleAt(const LabelImage& image, glm::dvec3 pitch, glm::dvec3 point);

std::vector<float> atSites(const LabelImage& image, const std::vector<float>& array, glm::dvec3 pitch,
                           const Grid& grid);

}  // namespace rotorlab
