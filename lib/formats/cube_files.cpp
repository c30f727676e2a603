#include "lib/formats/cube_files.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/geometry/vectors.h"
#include "core/radiative/medium/length_units.h"
#include "core/simulation/solver_parameters.h"
#include "core/support/files.h"
#include "core/support/text.h"
#include "lib/formats/trial_reading.h"

namespace rotorlab {
namespace {

double& partOf(Point& point, std::size_t axis) {
  return *std::array{&point.x, &point.y, &point.z}.at(axis);
}

Cubes withSpacing(Cubes cubes) {
  std::vector<std::string> missing;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (!std::isnan(partOf(cubes.spacing, axis))) continue;
    partOf(cubes.spacing, axis) = 1;
    if (axis < 2 || cubes.heights.empty()) missing.emplace_back(1, "xyz"[axis]);
  }
  if (!missing.empty()) {
    cubes.notices.push_back(
        fmt::format("The file gives no spacing along {}, so it is taken as 1. Optical depths follow it. Give "
                    "it in CDELT1 to "
                    "CDELT3 of a FITS file, or in an attribute 'spacing' of an HDF5 file.",
                    join(missing, ", ")));
  }
  return cubes;
}

}  // namespace

Cubes readCubes(const std::filesystem::path& file) {
  std::error_code error;
  if (std::filesystem::file_size(file, error) == 0) throw InputError(file.string(), "the file is empty.");
  if (error) throw InputError(file.string(), fmt::format("cannot be read: {}.", error.message()));
  requireSoundFile(file, TrialReader::Cubes);
  return readCubesWithoutTrial(file);
}

Cubes readCubesWithoutTrial(const std::filesystem::path& file) {
  const std::string extension = extensionOf(file);
  if (extension.starts_with(".f")) return withSpacing(readFitsCubes(file));
  return withSpacing(extension.starts_with(".h") ? readHdf5Cubes(file) : readVtkCubes(file));
}

void writeCubes(const Cubes& cubes, const std::filesystem::path& file) {
  const std::string extension = extensionOf(file);
  const auto unlessFits = extension.starts_with(".h") ? formatHdf5Cubes : formatVtkCubes;
  writeFile(file, extension.starts_with(".f") ? formatFitsCubes(cubes) : unlessFits(cubes));
}

Cube emptyCube(const std::string& name, std::array<double, 3> size, const std::filesystem::path& file) {
  constexpr double longestSide = 16'384;
  constexpr double bytesAVoxel = 500;  // This includes the solver's arrays.
  const std::string shape = fmt::format("{:.0f} × {:.0f} × {:.0f}", size[0], size[1], size[2]);
  if (std::ranges::min(size) < 1 || std::ranges::max(size) > longestSide)
    throw InputError(file.string(), fmt::format("the array '{}' is {}. Each side must have 1 to {} voxels.",
                                                name, shape, longestSide));
  const double voxels = size[0] * size[1] * size[2];
  requireHostMemory(file.string(), voxels * bytesAVoxel, fmt::format("the {} voxels of '{}'", shape, name),
                    "Cut out a part, or resample it.");
  return {name,
          {static_cast<int>(size[0]), static_cast<int>(size[1]), static_cast<int>(size[2])},
          std::vector<double>(static_cast<std::size_t>(voxels))};
}

bool namesCoordinates(const std::string& name) {
  return matchWord(trim(name), {"x", "y", "z", "height", "heights", "dx", "dy", "dz", "spacing", "origin"})
      .has_value();
}

bool namesHeights(const std::string& name) {
  return matchWord(trim(name), {"z", "height", "heights"}).has_value();
}

void takeCoordinates(Cubes& cubes, const std::string& name, const std::vector<double>& values,
                     const std::filesystem::path& file) {
  const std::string key = lowerCase(trim(name));
  if (values.empty() || !namesCoordinates(key)) return;
  if (namesHeights(key)) {
    cubes.heights = values;
  } else if (key == "spacing") {
    cubes.spacing = {values[0], values[values.size() / 2], values.back()};
  } else if (key == "origin") {
    cubes.placement.origin = {values[0], values[values.size() / 2], values.back()};
  } else if (key.starts_with('d')) {
    partOf(cubes.spacing, static_cast<std::size_t>(key[1] - 'x')) = values[0];
  } else if (values.size() > 1) {
    const double step = (values.back() - values[0]) / static_cast<double>(values.size() - 1);
    const auto uneven = std::ranges::adjacent_find(values, [step](double low, double high) {
      return !(std::abs(high - low - step) <= 0.01 * std::abs(step));
    });
    if (uneven != values.end())
      throw InputError(file.string(),
                       fmt::format("the array '{}' is uneven at entry {}. Only z may be unevenly spaced.",
                                   name, uneven - values.begin()));
    (key == "x" ? cubes.spacing.x : cubes.spacing.y) = step;
    partOf(cubes.placement.origin, key == "x" ? 0 : 1) = values[0];
  }
}

Cubes unspacedCubes() {
  return {.spacing = {NAN, NAN, NAN}};
}

void takeLengthUnits(Cubes& cubes, const std::array<std::string, 3>& units,
                     const std::filesystem::path& file) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::string unit(trim(units.at(axis)));
    if (cubes.lengthUnit.empty()) cubes.lengthUnit = unit;
    if (unit.empty() || unit == cubes.lengthUnit) continue;
    const std::optional<double> own = metresIn(unit);
    const std::optional<double> common = metresIn(cubes.lengthUnit);
    if (!own || !common) {
      throw InputError(
          file.string(),
          fmt::format("its axes are in '{}' and '{}', which are not both known lengths. Give all "
                      "three in one unit of length.",
                      cubes.lengthUnit, unit));
    }
    partOf(cubes.spacing, axis) *= *own / *common;
    partOf(cubes.placement.origin, axis) *= *own / *common;
    for (double& height : cubes.heights) height *= axis == 2 ? *own / *common : 1;
  }
}

Point signedSpacingOf(const Cubes& cubes) {
  return cubes.placement.alongAxes(cubes.spacing);
}

}  // namespace rotorlab
