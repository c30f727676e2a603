#include "core/radiative/medium/medium_builder.h"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

#include "core/geometry/vectors.h"
#include "core/radiative/medium/physical_units.h"
#include "core/radiative/medium/spectral_line.h"
#include "core/radiative/solver/rays.h"
#include "core/simulation/linked_files.h"
#include "core/simulation/solver_parameters.h"
#include "core/support/files.h"
#include "core/support/text.h"

namespace rotorlab {
namespace {

void declareSun(ParameterReader& reader, double unit) {
  reader.declare(withSlider(
      {"sun.flux", "Sun", "", 0.0, 0, 1e30, "The flux of a parallel beam from above, across its direction."},
      0, 20 * unit));
  reader.declare(
      withSlider({"sun.zenith", "Sun's slant", "°", 40.0, 0, 85, "From straight overhead."}, 0, 80));
  reader.declare(withSlider(
      {"sun.azimuth", "Sun's bearing", "°", 180.0, -360, 360, "Where it stands, anticlockwise from x."}, 0,
      360));
  reader.declare(withSlider({"sun.radius", "Beam radius", "", 0.0, 0, 1,
                             "As a share of the width. At 0 the sun shines on the whole top."},
                            0, 0.3));
  reader.declare(withSlider(
      {"sun.x", "Beam at x", "", 0.5, 0, 1, "Where a narrow beam enters, as a share of the width."}, 0, 1));
  reader.declare(withSlider(
      {"sun.y", "Beam at y", "", 0.5, 0, 1, "Where a narrow beam enters, as a share of the width."}, 0, 1));
}

/// `unit` is a brightness that suits the sliders.
void declareLight(ParameterReader& reader, bool standsAlone, double unit) {
  reader.declare(withSlider(
      {"light.above", "Sky", "", 0.0, 0, 1e30, "The intensity that enters the top from every direction."}, 0,
      2 * unit));
  reader.declare({.key = "light.bottom",
                  .label = "Bottom",
                  .initial = standsAlone ? "fixed" : "diffusion",
                  .help = "Light enters from below as if the medium went on, or with a fixed intensity.",
                  .live = true,
                  .choices = {"diffusion", "fixed"}});
  reader.declare(
      withSlider({"light.below", "From below", "", 0.0, 0, 1e30, "The intensity that enters a fixed bottom."},
                 0, 2 * unit));
}

/// These are declared only if the user's file has no array for them.
void noteMissingArrays(const Parameters& declared, std::vector<std::string>& notices) {
  for (const auto& [key, array] : {std::pair{"medium.epsilon", "epsilon"},
                                   {"medium.source", "B"},
                                   {"medium.temperature", "temperature"}}) {
    if (!declared.contains(key) || declared.isChosen(key)) continue;
    notices.push_back(fmt::format(
        "The file has no array '{}', so {} = {} is taken everywhere.{}", array, key, declared.number(key),
        array == std::string_view("B") ? " To use an array of temperatures, set medium.units = physical."
                                       : ""));
  }
}

/// "Unknown key" would mislead, since the manual has these.
void explainKeysOfOtherMedia(ParameterReader& reader) {
  const auto explain = [&](std::initializer_list<const char*> keys, const char* reason) {
    for (const char* key : keys) reader.explainAbsence(key, reason);
  };
  explain({"medium.gradient", "spot.coolness", "spot.radius"},
          "applies only to medium.shape = slab. Elsewhere, a lamp makes a hot spot.");
  explain({"medium.tau_top", "medium.tau_bottom"}, "applies only to medium.shape = slab.");
  explain({"medium.optical_radius", "medium.radius"}, "applies only to medium.shape = sphere.");
  explain({"medium.thickness"}, "applies only to medium.shape = uniform.");
  explain({"medium.temperature"},
          "needs medium.units = physical, and a medium with no array of temperatures.");
  explain({"medium.wavelength"}, "needs physical units. Give medium.temperature too.");
  explain({"line.damping"}, "needs line.profile = voigt.");
  explain({"line.continuum", "image.frequency"}, "needs line.profile = doppler or voigt.");
  explain({"line.mass"}, "needs a line.profile, and physical units. Give medium.temperature too.");
}

/// A height alone turns physical units on, and with them a temperature that the user may not expect.
void noteAssumedTemperature(const Parameters& declared, std::vector<std::string>& notices) {
  const char* key = "medium.temperature";
  if (!declared.contains(key) || declared.isChosen(key) || declared.isChosen("medium.units") ||
      declared.number(key) == 0)
    return;
  notices.push_back(fmt::format("medium.height turns physical units on, so B is that of {} = {} K, in {}.",
                                key, declared.number(key), intensityUnitOf(declared)));
}

/// From 1 at the middle to 0 at the radius, with no edge.
double bump(double distance, double radius) {
  return distance < radius ? std::pow(1 - distance * distance / (radius * radius), 2) : 0;
}

}  // namespace

MediumBuilder::MediumBuilder(ParameterReader& reader, Scenario& scenario, CubeReader readCubes) {
  reader.beginGroup("Medium");
  shape_ = reader.text({.key = "medium.shape",
                        .label = "Medium",
                        .initial = "slab",
                        .help = "The paper's slab, which thickens with depth; a uniform fog; a uniform "
                                "sphere; or a file of cubes.",
                        .choices = {"slab", "uniform", "sphere"},
                        .fileExtensions = cubeExtensions()});
  const bool isBuiltIn = isSlab() || isSphere() || shape_ == "uniform";
  hasLine_ = SpectralLine::declare(reader);
  const bool isPhysical = declareUnits(reader, hasLine_);
  if (!isBuiltIn) {
    user_ = declareUserMedium(reader, scenario, locateFile(reader, scenario, "medium.shape"), readCubes);
  }
  if (user_.medium.epsilon.empty()) {
    ParameterSpec epsilon =
        withSlider({"medium.epsilon", "Share absorbed", "", 0.01, 0, 1,
                    "Epsilon, the share of the extinction that is absorption. The rest is scattering."},
                   1e-8, 1);
    epsilon.slidesInPowers = true;
    reader.declare(epsilon);
  }
  if (isBuiltIn) declareBuiltIn(reader);
  if (user_.medium.thermal.empty()) declareBrightness(reader);
  explainKeysOfOtherMedia(reader);
  if (isBuiltIn) {
    declareGrid(reader);
    noteAssumedTemperature(reader.declared(), scenario.notices);
  } else {
    noteMissingArrays(reader.declared(), scenario.notices);
  }
  declareSides(reader);
  reader.beginGroup("Light from outside");
  double unit = 1;
  if (isPhysical) {
    const double own = user_.medium.thermal.empty() ? brightnessOf(reader.declared())
                                                    : std::ranges::max(user_.medium.thermal);
    unit = own > 0 ? truncateToDigits(own, 1) : 1;
  }
  if (!hasLine_) declareSun(reader, unit);
  declareLight(reader, lattice().isOpen || (isBuiltIn && !isSlab()), unit);
  const auto voxels = static_cast<double>(lattice().grid.nodeCount());
  requireHostMemory(reader.originOf("grid.nx"), voxels * 500, fmt::format("{} voxels", voxels),
                    "Use a smaller grid.");
}

void MediumBuilder::declareBrightness(ParameterReader& reader) const {
  const bool isDark = shape_ == "uniform";
  if (hasPhysicalUnits(reader.declared())) {
    reader.declare(withSlider({"medium.temperature", "Temperature", "K", isDark ? 0.0 : 1e4, 0, 1e8,
                               "It gives B, by Planck's law."},
                              2000, 20'000));
  } else {
    reader.declare(withSlider({"medium.source", "Brightness", "", isDark ? 0.0 : 1.0, 0, 1e30,
                               "B, the intensity that the medium would emit as a black body."},
                              0, 2));
  }
}

double MediumBuilder::brightnessOf(const Parameters& parameters) {
  return hasPhysicalUnits(parameters)
             ? planck(parameters.number("medium.temperature"), parameters.number("medium.wavelength"))
             : parameters.number("medium.source");
}

void MediumBuilder::declareSides(ParameterReader& reader) {
  user_.lattice.isOpen = reader.text({.key = "medium.sides",
                                      .label = "Sides",
                                      .initial = isSphere() ? "open" : "periodic",
                                      .help = "The medium repeats in x and y, or it ends there in darkness.",
                                      .choices = {"periodic", "open"}}) == "open";
  if (lattice().isOpen && std::min(lattice().grid.nx, lattice().grid.ny) < 3)
    throw InputError(reader.originOf("medium.sides"),
                     "open sides need at least 3 voxels along x and along y.");
}

void MediumBuilder::declareBuiltIn(ParameterReader& reader) const {
  if (isSphere()) {
    ParameterSpec opticalRadius = withSlider({"medium.optical_radius", "Optical radius", "", 4.0, 0.001, 1e10,
                                              "The optical depth from the sphere's surface to its centre."},
                                             0.1, 16);
    opticalRadius.slidesInPowers = true;
    reader.declare(opticalRadius);
    reader.declare({"medium.radius", "Radius", "of the box", 0.4, 0.02, 0.48,
                    "As a share of the shortest side of the box."});
    return;
  }
  if (!isSlab()) {
    ParameterSpec thickness = withSlider({"medium.thickness", "Thickness of the fog", "", 1.0, 0, 1e10,
                                          "Its optical depth, from top to bottom."},
                                         0.01, 100);
    thickness.slidesInPowers = true;
    reader.declare(thickness);
    return;
  }
  reader.declare(withSlider({"medium.gradient", "Warming with depth", "", 0.0, 0, 1000,
                             "B grows by this share for each optical depth. In a grey star it is about 1.5."},
                            0, 3));
  reader.declare(withSlider({"spot.coolness", "Spot's coolness", "", 0.0, 0, 1,
                             "The share of B that is missing on the axis of a cool column."},
                            0, 1));
  reader.declare(
      withSlider({"spot.radius", "Spot's radius", "", 0.3, 0.001, 1, "As a share of the width."}, 0.05, 0.5));
  const double top =
      reader.number({"medium.tau_top", "Optical depth at top", "", 1e-4, 1e-12, 1e9,
                     "The depth label of the top plane. It grows by one factor from plane to plane."});
  reader.declare({"medium.tau_bottom", "Optical depth at bottom", "", std::max(1e8, 10 * top), 1.01 * top,
                  1e12, "The depth label of the bottom plane."});
}

void MediumBuilder::declareGrid(ParameterReader& reader) {
  reader.beginGroup("Grid");
  const auto count = [&](const std::string& axis, double least) {
    return static_cast<int>(reader.number({.key = "grid.n" + axis,
                                           .label = "Voxels along " + axis,
                                           .initial = 65.0,
                                           .minimum = least,
                                           .maximum = 4097,
                                           .help = "Voxels are cubes.",
                                           .whole = true}));
  };
  const int nx = count("x", 1);
  const int ny = count("y", 1);
  const int nz = count("z", 3);
  if (hasPhysicalUnits(reader.declared())) {
    user_.lengthUnit = reader.text({.key = "medium.length_unit",
                                    .label = "Unit of length",
                                    .initial = "cm",
                                    .help = "Of the height, of places, and of the results.",
                                    .choices = {"cm", "m", "km", "solRad", "au", "pc"}});
    height_ =
        reader.number({"medium.height", "Height", user_.lengthUnit, user_.lengthUnit == "cm" ? 1e7 : 100,
                       1e-6, 1e15, "From the bottom of the box to its top."});
  }
  const char* relativeUnit = isSphere() ? "box heights" : "depths";
  const double spacing = height_ / (nz - 1);
  user_.lattice = {
      {nx, ny, spacing, user_.lengthUnit.empty() ? relativeUnit : user_.lengthUnit, nz}, spacing, spacing};
  for (int plane = 0; plane < nz; ++plane) user_.lattice.heights.push_back(plane * spacing);
}

std::string MediumBuilder::extension() const {
  return extensionOf(shape_);
}

double MediumBuilder::standardDepth(const Parameters& parameters, int plane) const {
  const double top = parameters.number("medium.tau_top");
  return top *
         std::pow(parameters.number("medium.tau_bottom") / top, 1 - lattice().heightOf(plane) / height_);
}

Point MediumBuilder::middle() const {
  return pointOf(vectorOf(lattice().grid.farCorner()) / 2.0);
}

double MediumBuilder::radiusOf(const Parameters& parameters) const {
  const Point far = lattice().grid.farCorner();
  return parameters.number("medium.radius") * std::min({far.x, far.y, far.z});
}

/// The distance in x and y alone, to the nearest periodic image.
double MediumBuilder::distanceAcross(Point from, Point to) const {
  const Grid& grid = lattice().grid;
  if (lattice().isOpen) return std::hypot(to.x - from.x, to.y - from.y);
  return std::hypot(std::remainder(to.x - from.x, grid.nx * grid.spacing),
                    std::remainder(to.y - from.y, grid.ny * grid.spacing));
}

Medium MediumBuilder::mediumOf(const Parameters& parameters, const std::vector<Body>& bodies) const {
  const std::size_t voxels = lattice().grid.nodeCount();
  Medium medium = user_.medium;
  if (medium.epsilon.empty()) medium.epsilon.assign(voxels, parameters.number("medium.epsilon"));
  if (medium.thermal.empty()) medium.thermal.assign(voxels, brightnessOf(parameters));
  if (medium.extinction.empty())
    medium.extinction.assign(voxels,
                             shape_ == "uniform" ? parameters.number("medium.thickness") / height_ : 0);
  if (isSlab()) addLayers(medium, parameters);
  if (isSphere()) addSphere(medium, parameters);
  medium.bands = SpectralLine(parameters).bands();
  for (const Body& body : bodies) addBody(medium, body);
  addLight(medium, parameters);
  return medium;
}

void MediumBuilder::addLayers(Medium& medium, const Parameters& parameters) const {
  const Grid& grid = lattice().grid;
  const Point far = grid.farCorner();
  std::vector<double> warmth(lattice().planeSize());
  for (std::size_t column = 0; column < warmth.size(); ++column) {
    const double distance = distanceAcross(grid.positionOf(grid.indexOf(column)), {far.x / 2, far.y / 2});
    warmth[column] = 1 - parameters.number("spot.coolness") *
                             bump(distance, parameters.number("spot.radius") * grid.nx * grid.spacing);
  }
  const double steepness =
      std::log(parameters.number("medium.tau_bottom") / parameters.number("medium.tau_top"));
  for (int plane = 0; plane < grid.nz; ++plane) {
    const double depth = standardDepth(parameters, plane);
    const double warming = 1 + parameters.number("medium.gradient") * depth;
    for (std::size_t column = 0; column < warmth.size(); ++column) {
      medium.extinction[grid.nodeAt(0, 0, plane) + column] = depth * steepness / height_;
      medium.thermal[grid.nodeAt(0, 0, plane) + column] *= warming * warmth[column];
    }
  }
}

/// A voxel on the surface has the extinction of the part of it that lies inside.
void MediumBuilder::addSphere(Medium& medium, const Parameters& parameters) const {
  const Grid& grid = lattice().grid;
  const double radius = radiusOf(parameters);
  const double extinction = parameters.number("medium.optical_radius") / radius;
  forEachNodeOf(grid, [&](glm::ivec3 at, std::size_t voxel) {
    const double depth = radius - glm::distance(vectorOf(grid.positionOf(nodeOf(at))), vectorOf(middle()));
    medium.extinction[voxel] = extinction * std::clamp(0.5 + depth / grid.spacing, 0.0, 1.0);
  });
}

/// A cloud is a Gaussian, and a lamp a bump that also outshines whatever is there.
void MediumBuilder::addBody(Medium& medium, const Body& body) const {
  const Grid& grid = lattice().grid;
  const double reach = body.isLamp() ? body.radius : 4 * body.radius;
  const double width =
      body.radius / grid.spacing * lattice().dx * (body.isLamp() ? 16.0 / 15 : std::sqrt(std::numbers::pi));
  const glm::ivec3 low(0, 0, std::floor((body.centre.z - reach) / grid.spacing));
  const glm::ivec3 high(grid.nx, grid.ny, std::ceil((body.centre.z + reach) / grid.spacing));
  forEachBetween(grid, low, high, [&](glm::ivec3 at, std::size_t voxel) {
    const Point place = grid.positionOf(nodeOf(at));
    const double distance = std::hypot(distanceAcross(place, body.centre), place.z - body.centre.z);
    if (distance >= reach) return;
    double& extinction = medium.extinction[voxel];
    const double added = body.isLamp()
                             ? bump(distance, body.radius) * (body.thickness / width + extinction)
                             : std::exp(-std::pow(distance / body.radius, 2)) * body.thickness / width;
    const double absorbed = extinction * medium.epsilon[voxel];
    const double absorption = absorbed + added * body.epsilon;
    if (body.isLamp() && absorption > 0)
      medium.thermal[voxel] = (absorbed * medium.thermal[voxel] + added * body.brightness) / absorption;
    extinction += added;
    if (extinction > 0) medium.epsilon[voxel] = absorption / extinction;
  });
}

void MediumBuilder::addLight(Medium& medium, const Parameters& parameters) const {
  const Grid& grid = lattice().grid;
  const std::size_t columns = lattice().planeSize();
  medium.fromAbove.assign(columns, parameters.number("light.above"));
  medium.fromBelow.assign(columns, parameters.number("light.below"));
  medium.slopeBelow.assign(columns, 0);
  const bool diffuses = parameters.text("light.bottom") == "diffusion";
  for (std::size_t column = 0; diffuses && column < columns; ++column) {
    const double thickness =
        lattice().thicknessOf(0) * (medium.extinction[column] + medium.extinction[columns + column]);
    medium.fromBelow[column] = medium.thermal[column];
    // The diffusion approximation fails in an optically thin layer, where this slope could become arbitrarily
    // large.
    medium.slopeBelow[column] =
        (medium.thermal[column] - medium.thermal[columns + column]) / std::max(thickness, 1.0);
  }
  if (hasLine_ || parameters.number("sun.flux") == 0) return;
  medium.sunDirection =
      pointOf(-vectorOf(directionOf(parameters.number("sun.zenith"), parameters.number("sun.azimuth"))));
  medium.sunlight.assign(columns, parameters.number("sun.flux"));
  const Point middle{parameters.number("sun.x") * grid.farCorner().x,
                     parameters.number("sun.y") * grid.farCorner().y};
  const double radius = parameters.number("sun.radius") * grid.nx * grid.spacing;
  for (std::size_t column = 0; radius > 0 && column < columns; ++column)
    medium.sunlight[column] *=
        bump(distanceAcross(grid.positionOf(grid.indexOf(column)), middle), std::max(radius, grid.spacing));
}

}  // namespace rotorlab
