#include "core/cardiac/shapes/file_frame.h"

#include <fmt/core.h>

#include "core/cardiac/shapes/preview.h"
#include "core/geometry/vectors.h"
#include "core/simulation/solver_parameters.h"

namespace rotorlab {
namespace {

constexpr std::array<std::pair<const char*, double>, 5> millimetresIn = {
    {{"mm", 1}, {"cm", 10}, {"m", 1000}, {"um", 1e-3}, {"nm", 1e-6}}};

double millimetresOf(const std::string& name) {
  return std::ranges::find_if(millimetresIn, [&](const auto& unit) { return name == unit.first; })->second;
}

bool isLikelySize(double millimetres) {
  return millimetres >= 2 && millimetres <= 500;
}

/// The box round the samples that count, in the file's coordinates.
Bounds boundsOfSamples(const LabelImage& image, bool takesAll) {
  Bounds own;
  forEachNodeOf({image.size.x, image.size.y, 1, "", image.size.z}, [&](glm::ivec3 index, std::size_t sample) {
    if (!takesAll && image.labels[sample] == 0) return;
    own.add(pointOf(index));
    own.add(pointOf(index + 1));
  });
  if (own.low.x > own.high.x) return boundsOfSamples(image, true);
  Bounds inFile;
  for (int corner = 0; corner < 8; ++corner) {
    inFile.add(image.placement.toFile(
        pointOf(glm::mix(vectorOf(own.low), vectorOf(own.high), glm::dvec3(cubeCorner(corner))) *
                vectorOf(image.spacing))));
  }
  return inFile;
}

}  // namespace

double declareUnit(ParameterReader& reader, double longestSide, const std::string& ownUnit,
                   const std::string& file, const ShapeContext& context, std::vector<std::string>& notices) {
  ParameterSpec spec{.key = "tissue.unit",
                     .label = "Unit of the file",
                     .initial = ownUnit.empty() ? "mm" : ownUnit,
                     .help = "The unit of the lengths in the file."};
  for (const auto& unit : millimetresIn) spec.choices.emplace_back(unit.first);
  const bool isGiven = reader.isGiven(spec.key);
  const std::string chosen = reader.text(spec);
  if (isGiven) {
    if (const double size = longestSide * millimetresOf(chosen); size < 0.5 || size > 1000)
      notices.push_back(
          fmt::format("With tissue.unit = {}, the shape is {:.4g} mm long. Check the unit.", chosen, size));
    return millimetresOf(chosen);
  }
  std::string readings;
  std::string likeliest = chosen;
  for (const auto& [name, millimetres] : millimetresIn) {
    if (name == chosen || !isLikelySize(longestSide * millimetres)) continue;
    readings += fmt::format(" With tissue.unit = {} it is {:.4g} mm.", name, longestSide * millimetres);
    likeliest = name;
  }
  const bool isLikely = isLikelySize(longestSide * millimetresOf(chosen));
  if (context.preview != nullptr)
    context.preview->unitIsUnclear = !isLikely || (ownUnit.empty() && !readings.empty());
  if (isLikely && ownUnit.empty()) {
    notices.push_back(fmt::format(
        "The shape's file has no unit, so its lengths are taken as mm, and it is {:.4g} mm long. tissue.unit "
        "says which unit it has.{}",
        longestSide, readings));
  }
  if (isLikely) return millimetresOf(chosen);
  if (context.preview != nullptr) {
    reader.amend(spec.key, likeliest);
    return millimetresOf(likeliest);
  }
  throw InputError(file, fmt::format("the shape is {:.4g} units long, which is unlikely if they are {}. Say "
                                     "what they are with tissue.unit ({}).{}",
                                     longestSide, chosen, describeRange(spec), readings));
}

bool declareFileFrame(ParameterReader& reader, bool byDefault) {
  return reader.text(
             {.key = "tissue.frame",
              .label = "Places count from",
              .initial = byDefault ? "file" : "corner",
              .help = "Places in events, formulas and tables are the file's own coordinates in mm, or count "
                      "from the first corner of the shape.",
              .choices = {"file", "corner"}}) == "file";
}

void placeFromCorner(Domain& domain, Placement corner, double millimetres,
                     std::vector<std::string>& notices) {
  corner.scale = pointOf(glm::dvec3(1 / millimetres));
  // A node of a sheet lies in the middle of its pixel.
  const double inset = domain.grid.isSolid() ? 0 : domain.grid.spacing / 2;
  domain.placement = corner.startingAt({inset, inset, 0});
  domain.isPlacedByFile = true;
  const auto text = [](Point point) {
    return fmt::format("({:.5g}, {:.5g}, {:.5g})", point.x + 0.0, point.y + 0.0, point.z + 0.0);
  };
  if (vectorOf(corner.origin) == glm::dvec3(0) && !corner.isTurned()) return;
  std::string axes;
  if (corner.isTurned()) {
    axes = fmt::format(", and their x, y and z run along its {}, {} and {}{}", text(corner.axes[0]),
                       text(corner.axes[1]), text(corner.axes[2]),
                       corner.isMirrored() ? ", so the view is its mirror image" : "");
  }
  notices.push_back(
      fmt::format("Places in events, formulas and tables are measured from the point {} of the shape's "
                  "file{}. Saved fields "
                  "are in the file's own coordinates.{}",
                  text(domain.placement.origin), axes,
                  domain.grid.isSolid() ? " With tissue.frame = file, places are too." : ""));
}

void placeInFileFrame(Domain& domain, double millimetres) {
  domain.placement = {.origin = pointOf(vectorOf(domain.grid.origin) / millimetres),
                      .scale = pointOf(glm::dvec3(1 / millimetres))};
  domain.isPlacedByFile = domain.isInFileFrame = true;
}

LabelImage uprightImage(const LabelImage& image, bool keepsAll) {
  const glm::dmat3 axes(vectorOf(image.placement.axes[0]), vectorOf(image.placement.axes[1]),
                        vectorOf(image.placement.axes[2]));
  const glm::dvec3 pitch = vectorOf(image.spacing);
  const glm::dvec3 carried = glm::abs(axes * pitch);
  const bool isOblique = std::ranges::any_of(image.placement.axes, [](Point axis) {
    return std::max({std::abs(axis.x), std::abs(axis.y), std::abs(axis.z)}) < 1 - 1e-8;
  });
  const glm::dvec3 spacing = isOblique ? glm::dvec3(std::min({pitch.x, pitch.y, pitch.z})) : carried;
  const Bounds box = boundsOfSamples(image, keepsAll);
  const glm::ivec3 counts(
      glm::clamp(glm::round(vectorOf(box.sides()) / spacing), glm::dvec3(1), glm::dvec3(1e6)));
  const Grid samples{counts.x, counts.y, 1, "", counts.z};
  const Grid own{image.size.x, image.size.y, 1, "", image.size.z};
  requireHostMemory("", 40.0 * counts.x * counts.y * counts.z, "the samples of the upright image",
                    "Resample it more coarsely.");

  LabelImage upright{.size = nodeOf(counts),
                     .spacing = pointOf(spacing),
                     .placement = {box.low},
                     .hasNumbers = image.hasNumbers,
                     .notices = image.notices,
                     .unit = image.unit};
  if (isOblique)
    upright.notices.emplace_back(
        "The image's axes are oblique, so it is resampled along the file's x, y and z.");
  upright.labels.resize(samples.nodeCount());
  upright.isHidden.resize(image.isHidden.empty() ? 0 : samples.nodeCount(), true);
  upright.fibres.resize(image.fibres.empty() ? 0 : samples.nodeCount());
  for (const auto& entry : image.arrays) upright.arrays[entry.first].resize(samples.nodeCount());
  forEachNodeOf(samples, [&](glm::ivec3 index, std::size_t to) {
    const Point place =
        image.placement.fromFile(pointOf(vectorOf(box.low) + (glm::dvec3(index) + 0.5) * spacing));
    const NodeIndex nearest = nodeOf(glm::floor(vectorOf(place) / pitch));
    if (!own.contains(nearest)) return;
    const std::size_t from = own.nodeAt(nearest);
    upright.labels[to] = image.labels[from];
    if (!upright.isHidden.empty()) upright.isHidden[to] = image.isHidden[from];
    for (auto& [name, values] : upright.arrays) values[to] = image.arrays.at(name)[from];
    if (image.fibres.empty()) return;
    const glm::vec3 fibre(axes *
                          glm::dvec3(image.fibres[from][0], image.fibres[from][1], image.fibres[from][2]));
    upright.fibres[to] = {fibre.x, fibre.y, fibre.z};
  });
  return upright;
}

}  // namespace rotorlab
