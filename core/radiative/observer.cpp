#include "core/radiative/observer.h"

#include <algorithm>
#include <numbers>
#include <numeric>

#include "core/geometry/trilinear.h"
#include "core/radiative/solver/host_sweeps.h"

namespace rotorlab {
namespace {

double meanOf(const std::vector<float>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

/// A place as its voxel indices. Heights count from the bottom plane.
glm::dvec3 indicesAt(const Lattice& lattice, glm::dvec3 place) {
  const double height = lattice.heights.front() + place.z;
  const auto above = std::upper_bound(lattice.heights.begin() + 1, lattice.heights.end() - 1, height);
  const double plane =
      static_cast<double>(above - lattice.heights.begin()) - (*above - height) / (*above - *(above - 1));
  return glm::clamp(glm::dvec3(place.x / lattice.dx, place.y / lattice.dy, plane), glm::dvec3(0),
                    glm::dvec3(lastNodeOf(lattice.grid)));
}

}  // namespace

Observer::Observer(const MediumBuilder& builder, const Medium& medium, TransferSolver& solver,
                   const Parameters& parameters)
    : builder_(&builder),
      lattice_(&builder.lattice()),
      medium_(&medium),
      solver_(&solver),
      parameters_(&parameters) {
  // In degrees. A level ray would never leave a medium that repeats.
  const double grazing = lattice_->isOpen ? 0 : 1;
  const double below = parameters.number("image.zenith") - 90;
  direction_ = directionOf(90 + std::copysign(std::max(std::abs(below), grazing), below),
                           parameters.number("image.azimuth"));
  if (lattice_->isOpen) source_ = solver.read(stored::source);
}

Band Observer::band() const {
  return builder_->hasLine() ? SpectralLine(*parameters_).bandAt(parameters_->number("image.frequency"))
                             : Band();
}

Point Observer::size() const {
  return {(lattice_->grid.nx - 1) * lattice_->dx, (lattice_->grid.ny - 1) * lattice_->dy,
          lattice_->heights.back() - lattice_->heights.front()};
}

Point Observer::onScreen(double right, double up) const {
  const glm::dvec3 rightwards = vectorOf(directionOf(90, parameters_->number("image.azimuth") + 90));
  return pointOf(vectorOf(size()) / 2.0 + right * rightwards +
                 up * glm::cross(vectorOf(direction_), rightwards));
}

double Observer::intensityThrough(Point point, Point direction, const Band& band) const {
  const glm::dvec3 start = vectorOf(point);
  const glm::dvec3 along = vectorOf(direction);
  const glm::dvec3 toLow = -start / along;
  const glm::dvec3 toHigh = (vectorOf(size()) - start) / along;
  const double entry = std::fmax(std::fmax(std::fmin(toLow.x, toHigh.x), std::fmin(toLow.y, toHigh.y)),
                                 std::fmin(toLow.z, toHigh.z));
  const double exit = std::fmin(std::fmin(std::fmax(toLow.x, toHigh.x), std::fmax(toLow.y, toHigh.y)),
                                std::fmax(toLow.z, toHigh.z));
  if (!(entry < exit)) return 0;

  const Grid& grid = lattice_->grid;
  const glm::dvec3 first = indicesAt(*lattice_, start + entry * along);
  const int steps =
      1 + static_cast<int>(2 * glm::distance(first, indicesAt(*lattice_, start + exit * along)));
  // The extinction and the source function.
  const auto mediumAt = [&](int step) {
    const glm::dvec3 at = indicesAt(*lattice_, start + std::lerp(entry, exit, 1.0 * step / steps) * along);
    glm::dvec2 sum(0);
    forEachCornerRound(at, lastNodeOf(grid), [&](NodeIndex corner, double share) {
      const std::size_t voxel = grid.nodeAt(corner);
      sum += share *
             glm::dvec2(medium_->extinction[voxel], band.sourceFrom(source_[voxel], medium_->thermal[voxel]));
    });
    return sum;
  };
  const bool entersBySide = entry != std::fmin(toLow.z, toHigh.z);
  const glm::ivec3 column(glm::round(first));
  double intensity = entersBySide ? 0 : incomingOf(*medium_, direction, grid.nodeAt(column.x, column.y));
  glm::dvec2 before = mediumAt(0);
  for (int step = 1; step <= steps; ++step) {
    const glm::dvec2 here = mediumAt(step);
    if (const double thickness = band.opacity * (exit - entry) / steps * (before.x + here.x) / 2;
        thickness > 0) {
      const SegmentRule rule(thickness, 0);
      intensity = here.y + rule.fading * (intensity - before.y) - rule.upwind * (here.y - before.y);
    }
    before = here;
  }
  return intensity;
}

Raster Observer::imageIn(const Band& band, double pixelsInVoxel) {
  constexpr double mostPixels = 160;
  const Grid& grid = lattice_->grid;
  if (!lattice_->isOpen) {
    return {grid.nx,
            grid.ny,
            solver_->emergentImage(direction_, band),
            {},
            {grid.nx * grid.spacing, grid.ny * grid.spacing},
            {},
            true};
  }
  // The frame is the same from every direction. Round a sphere it leaves out the box's empty corners.
  const double half =
      builder_->isSphere() ? std::max({size().x, size().y, size().z}) / 2 : glm::length(vectorOf(size())) / 2;
  const int pixels =
      static_cast<int>(std::clamp(pixelsInVoxel * std::max({grid.nx, grid.ny, grid.nz}), 32.0, mostPixels)) |
      1;
  Raster raster{pixels,
                pixels,
                std::vector<float>(static_cast<std::size_t>(pixels) * pixels),
                {-half, -half},
                {half, half},
                {},
                true};
#pragma omp parallel for schedule(dynamic, 64)
  for (int pixel = 0; pixel < pixels * pixels; ++pixel) {
    const auto offsetOf = [&](int index) { return half * ((2 * index + 1.0) / pixels - 1); };
    raster.values[static_cast<std::size_t>(pixel)] = static_cast<float>(
        intensityThrough(onScreen(offsetOf(pixel % pixels), offsetOf(pixel / pixels)), direction_, band));
  }
  return raster;
}

Observer::Samples Observer::spectrum() {
  const Point box = size();
  const double outline =
      builder_->isSphere()
          ? std::numbers::pi * std::pow(builder_->radiusOf(*parameters_), 2)
          : glm::dot(glm::abs(vectorOf(direction_)), glm::dvec3(box.y * box.z, box.x * box.z, box.x * box.y));
  Samples samples;
  for (const Band& each : medium_->bands) {
    const Raster raster = imageIn(each, 1);
    const double intensity =
        meanOf(raster.values) * (lattice_->isOpen ? std::pow(2 * raster.high.x, 2) / outline : 1);
    // Nothing moves, so the line is symmetric.
    if (each.offset > 0) {
      samples.places.insert(samples.places.begin(), -each.offset);
      samples.intensities.insert(samples.intensities.begin(), intensity);
    }
    samples.places.push_back(each.offset);
    samples.intensities.push_back(intensity);
  }
  return samples;
}

bool Observer::resolves(double mu) const {
  return !builder_->hasDisc() ||
         builder_->radiusOf(*parameters_) * (1 - std::sqrt(1 - mu * mu)) >= lattice_->grid.spacing;
}

Observer::Samples Observer::limbDarkening(bool evenInRadius) {
  const int steps = evenInRadius ? 60 : 20;
  constexpr int aroundRing = 24;
  const Band seen = band();
  Samples samples;
  for (int step = steps; step > 0; --step) {
    const double share = 1.0 * step / steps;
    const double mu = samples.places.emplace_back(evenInRadius ? std::sqrt(share * (2 - share)) : share);
    const Point direction =
        directionOf(std::acos(mu) * 180 / std::numbers::pi, parameters_->number("image.azimuth"));
    std::vector<float> values;
    if (builder_->hasDisc()) {
      const double fromCentre = builder_->radiusOf(*parameters_) * std::sqrt(1 - mu * mu);
      for (int i = 0; i < aroundRing; ++i) {
        const double angle = 2 * std::numbers::pi * (i + 0.5) / aroundRing;
        values.push_back(static_cast<float>(intensityThrough(
            onScreen(fromCentre * std::cos(angle), fromCentre * std::sin(angle)), direction_, seen)));
      }
    } else if (lattice_->isOpen) {
      for (std::size_t column = 0; column < lattice_->planeSize(); ++column) {
        const NodeIndex at = lattice_->grid.indexOf(column);
        // The middles of cells, since a ray that leaves by an edge may miss the box.
        if (at.x > 0 && at.y > 0)
          values.push_back(static_cast<float>(intensityThrough(
              {(at.x - 0.5) * lattice_->dx, (at.y - 0.5) * lattice_->dy, size().z}, direction, seen)));
      }
    } else {
      values = solver_->emergentImage(direction, seen);
    }
    samples.intensities.push_back(meanOf(values));
  }
  return samples;
}

}  // namespace rotorlab
