#include "core/radiative/medium/user_medium.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "core/geometry/vectors.h"
#include "core/radiative/medium/length_units.h"
#include "core/radiative/medium/physical_units.h"
#include "core/simulation/linked_files.h"
#include "core/support/text.h"

namespace rotorlab {
namespace {

struct Role {
  std::string what;
  std::vector<std::string> names;
  double highest = 0;
  std::string rule;
};

/// The array that has one of the role's names. If the file was given for this role alone, its only array will
/// do.
const Cube* cubeFor(const Cubes& cubes, const Role& role, bool isRequired, const std::string& file) {
  for (const std::string& name : role.names) {
    const auto found = std::ranges::find(cubes.arrays, lowerCase(name),
                                         [](const Cube& cube) { return lowerCase(trim(cube.name)); });
    if (found != cubes.arrays.end()) return &*found;
  }
  if (!isRequired) return nullptr;
  if (cubes.arrays.size() == 1) return cubes.arrays.data();
  std::vector<std::string> present(cubes.arrays.size());
  std::ranges::transform(cubes.arrays, present.begin(), &Cube::name);
  throw InputError(
      file, fmt::format("it has no array of three dimensions for {}. Name one {}. {}", role.what,
                        join(role.names, " or "),
                        present.empty() ? "It has none at all." : "It has " + join(present, ", ") + "."));
}

std::string shapeOf(const Cube& cube) {
  return fmt::format("{} × {} × {}", cube.size.x, cube.size.y, cube.size.z);
}

std::vector<double> checkedValues(const Cube& cube, const Role& role, const Cube& extinction,
                                  const std::string& file) {
  if (cube.size != extinction.size) {
    throw InputError(file, fmt::format("the array '{}' is {}, but '{}' is {}. The cubes must have one shape.",
                                       cube.name, shapeOf(cube), extinction.name, shapeOf(extinction)));
  }
  const auto bad = std::ranges::find_if_not(
      cube.values, [&](double value) { return value >= 0 && value <= role.highest; });
  if (bad == cube.values.end()) return cube.values;
  const NodeIndex at = Grid{cube.size.x, cube.size.y, 1, "", cube.size.z}.indexOf(
      static_cast<std::size_t>(bad - cube.values.begin()));
  throw InputError(file,
                   fmt::format("the array '{}' is {:g} at voxel (x, y, z) = ({}, {}, {}), counted from 0. {}",
                               cube.name, *bad, at.x, at.y, at.z, role.rule));
}

/// The steps from voxel to voxel along the file's x, y and z, with their signs.
Point stepsOf(const Cubes& cubes, const std::string& file) {
  const auto& [x, y, z] = cubes.placement.axes;
  if (std::min({std::abs(x.x), std::abs(y.y), std::abs(z.z)}) < 1 - 1e-6)
    throw InputError(file,
                     "its Direction turns the axes. Resample it onto the axes x, y and z, with z upwards.");
  return cubes.placement.alongAxes(cubes.spacing);
}

/// The factor that brings the extinction to the reciprocal of the unit of the axes.
double unitFactorOf(const Cube& extinction, const std::string& lengthUnit, const std::string& file,
                    std::vector<std::string>& notices) {
  const std::string unit(trim(extinction.unit));
  const std::string length = lengthInReciprocal(unit);
  if (isPerMass(unit)) {
    throw InputError(file, fmt::format("the array '{}' is in '{}', and extinction is per length, as in 1/cm. "
                                       "Multiply an opacity per mass by the density.",
                                       extinction.name, unit));
  }
  if (length.empty() && !unit.empty()) {
    notices.push_back(fmt::format(
        "The extinction's unit, '{}', is not known, so it is taken as per unit of the file's spacing.",
        unit));
    return 1;
  }
  if (length == lengthUnit) return 1;
  if (length.empty() || lengthUnit.empty()) {
    notices.push_back(fmt::format(
        "The file gives no unit for {}, so lengths are taken in {} and the extinction per {}.",
        length.empty() ? "the extinction" : "its axes", length + lengthUnit, length + lengthUnit));
    return 1;
  }
  const std::optional<double> own = metresIn(length);
  const std::optional<double> axes = metresIn(lengthUnit);
  if (own && axes) return *axes / *own;
  throw InputError(file, fmt::format("its axes are in '{}' and its extinction in '{}', which cannot be "
                                     "converted. Give both in one unit of length.",
                                     lengthUnit, unit));
}

Lattice latticeOf(const Cubes& cubes, const Cube& extinction, const std::string& file) {
  const NodeIndex size = extinction.size;
  if (size.z < 3)
    throw InputError(file, fmt::format("the array '{}' is {}, and needs at least 3 planes in z.",
                                       extinction.name, shapeOf(extinction)));
  Lattice lattice{{size.x, size.y, 1, "cells", size.z},
                  std::abs(cubes.spacing.x),
                  std::abs(cubes.spacing.y),
                  cubes.heights};
  for (int plane = 0; cubes.heights.empty() && plane < size.z; ++plane)
    lattice.heights.push_back(cubes.placement.origin.z + plane * stepsOf(cubes, file).z);
  if (!std::isnormal(lattice.dx) || !std::isnormal(lattice.dy))
    throw InputError(file, "the spacing in x and y must be finite and not 0.");
  if (std::ssize(lattice.heights) != size.z) {
    throw InputError(file, fmt::format("the array 'z' has {} heights, but '{}' has {} planes. Its fastest "
                                       "index must be x, and its slowest z.",
                                       lattice.heights.size(), extinction.name, size.z));
  }
  const double sense = lattice.heights.back() - lattice.heights.front();
  for (int plane = 1; plane < size.z; ++plane) {
    const double step = lattice.heightOf(plane) - lattice.heightOf(plane - 1);
    if (std::isfinite(step) && step * sense > 0) continue;
    throw InputError(
        file,
        fmt::format("the height z of plane {} is {:g}, after {:g}. The heights must all rise or all fall.",
                    plane, lattice.heightOf(plane), lattice.heightOf(plane - 1)));
  }
  return lattice;
}

void turnOver(UserMedium& user) {
  const auto planeSize = static_cast<std::ptrdiff_t>(user.lattice.planeSize());
  std::ranges::reverse(user.lattice.heights);
  for (std::vector<double>* values : {&user.medium.extinction, &user.medium.epsilon, &user.medium.thermal}) {
    std::ranges::reverse(*values);
    for (auto plane = values->begin(); plane != values->end(); plane += planeSize)
      std::reverse(plane, plane + planeSize);
  }
}

/// The solver's x and y follow the indices, and its z rises.
void placeMedium(UserMedium& user, const Cubes& cubes, const std::string& file,
                 std::vector<std::string>& notices) {
  const Point steps = stepsOf(cubes, file);
  if (user.lattice.heights.back() < user.lattice.heights.front()) {
    turnOver(user);
    notices.emplace_back(
        "The file's heights fall, so its planes are turned over: the last one is the bottom, and comes first "
        "in the results.");
  }
  const Lattice& lattice = user.lattice;
  user.lengthUnit = cubes.lengthUnit;
  user.placement = {
      {cubes.placement.origin.x, cubes.placement.origin.y, lattice.heights.front()},
      {{{std::copysign(1.0, steps.x), 0, 0}, {0, std::copysign(1.0, steps.y), 0}, {0, 0, 1}}},
      {lattice.dx, lattice.dy, (lattice.heights.back() - lattice.heights.front()) / (lattice.grid.nz - 1)}};
  if (steps.x > 0 && steps.y > 0) return;
  notices.push_back(fmt::format(
      "The file's {} falls as its index rises. The view, places and bearings follow the index; the saved "
      "cubes, fields and emergent.csv are in the file's own coordinates.",
      steps.x < 0 ? "x" : "y"));
}

void requireSameWay(const Cubes& own, const Cubes& main, const std::string& file) {
  const auto signsOf = [&](const Cubes& cubes) {
    const Point steps = stepsOf(cubes, file);
    const double rise = cubes.heights.empty() ? steps.z : cubes.heights.back() - cubes.heights.front();
    return std::array{steps.x > 0, steps.y > 0, rise > 0};
  };
  // A file that gives no spacing has nothing to disagree with.
  if (own.notices.empty() && signsOf(own) != signsOf(main))
    throw InputError(file, "an axis runs the other way than in the extinction's file. Give both one grid.");
}

}  // namespace

std::vector<std::string> cubeExtensions() {
  return {".fits", ".fit", ".fts", ".h5", ".hdf5", ".vti", ".vtk"};
}

UserMedium declareUserMedium(ParameterReader& reader, Scenario& scenario, const std::filesystem::path& file,
                             CubeReader readCubes) {
  constexpr double largest = 1e30;
  const Role opacity{"the extinction",
                     {"extinction", "chi", "opacity"},
                     largest,
                     "Extinction must be finite, from 0 to 1e30."};
  const Cubes cubes = readCubes(file);
  std::vector<std::string>& notices = scenario.notices;
  notices.insert(notices.end(), cubes.notices.begin(), cubes.notices.end());
  const Cube& extinction = *cubeFor(cubes, opacity, true, file.string());
  if (cubeFor(cubes, opacity, false, file.string()) == nullptr && extinction.name != "PRIMARY") {
    notices.push_back(
        fmt::format("The file's only cube, '{}', is taken as the extinction.", extinction.name));
  }
  UserMedium user{latticeOf(cubes, extinction, file.string()),
                  {.extinction = checkedValues(extinction, opacity, extinction, file.string())}};
  const double factor = unitFactorOf(extinction, cubes.lengthUnit, file.string(), notices);
  for (double& value : user.medium.extinction) value *= factor;

  const auto valuesFor = [&](const std::string& key, const std::string& label, const Role& role) {
    const std::string given =
        reader.text({.key = key,
                     .label = label,
                     .initial = "same",
                     .help = fmt::format("A file that holds {}, if the extinction's does not.", role.what),
                     .choices = {"same"},
                     .fileExtensions = cubeExtensions()});
    const bool isApart = given != "same";
    const std::filesystem::path path = isApart ? locateFile(reader, scenario, key) : file;
    const Cubes own = isApart ? readCubes(path) : Cubes();
    if (isApart) requireSameWay(own, cubes, path.string());
    const Cube* cube = cubeFor(isApart ? own : cubes, role, isApart, path.string());
    return cube == nullptr || cube == &extinction ? std::vector<double>()
                                                  : checkedValues(*cube, role, extinction, path.string());
  };
  user.medium.epsilon = valuesFor("medium.epsilon_file", "Epsilon from",
                                  {"epsilon", {"epsilon", "eps"}, 1, "Epsilon must lie from 0 to 1."});
  if (hasPhysicalUnits(reader.declared())) {
    user.medium.thermal = valuesFor(
        "medium.source_file", "Temperature from",
        {"the temperature", {"temperature", "T", "temp"}, 1e8, "The temperature must lie from 0 to 1e8 K."});
    const double wavelength = reader.declared().number("medium.wavelength");
    for (double& value : user.medium.thermal) value = planck(value, wavelength);
  } else {
    user.medium.thermal = valuesFor("medium.source_file", "B from",
                                    {"the thermal source",
                                     {"B", "source", "planck", "thermal"},
                                     largest,
                                     "The source must be finite, from 0 to 1e30."});
  }
  placeMedium(user, cubes, file.string(), notices);
  return user;
}

}  // namespace rotorlab
