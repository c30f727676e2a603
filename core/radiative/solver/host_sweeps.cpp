#include "core/radiative/solver/host_sweeps.h"

#include <algorithm>
#include <utility>

namespace rotorlab {
namespace {

template <typename Visit>
void forEachTap(const std::array<Taps, 3>& taps, const Visit& visit) {
  const auto weightOf = [&](std::size_t axis, int tap) {
    return taps[axis].weights[static_cast<std::size_t>(tap)];
  };
  for (int k = 0; k < taps[2].count; ++k) {
    for (int j = 0; j < taps[1].count; ++j) {
      for (int i = 0; i < taps[0].count; ++i)
        visit(NodeIndex{taps[0].first + i, taps[1].first + j, taps[2].first + k},
              weightOf(0, i) * weightOf(1, j) * weightOf(2, k));
    }
  }
}

/// The interpolated value less `base`, which is subtracted first: in thick cells the differences are all that
/// counts.
double sampled(const Lattice& lattice, const std::vector<double>& values, NodeIndex at,
               const std::array<Taps, 3>& taps, double base = 0) {
  double sum = 0;
  forEachTap(taps, [&](NodeIndex offset, double weight) {
    sum += weight * (values[lattice.voxelAt(at.x + offset.x, at.y + offset.y, at.z + offset.z)] - base);
  });
  return sum;
}

/// How much of the way from a point inside to another lies within the open sides.
double shareInside(const Lattice& lattice, NodeIndex at, const PathPoint& from, const PathPoint& to) {
  double share = 1;
  for (const auto& [axis, index, count] :
       {std::tuple{0U, at.x, lattice.grid.nx}, {1U, at.y, lattice.grid.ny}}) {
    const double start = index + from.offsetAlong(axis);
    const double end = index + to.offsetAlong(axis);
    const double reached = std::clamp(end, 0.0, count - 1.0);
    if (reached != end) share = std::min(share, (reached - start) / (end - start));
  }
  return share;
}

/// The part of a path that lies within the medium.
struct Passage {
  /// For each of its points, the optical thickness from there to the next one downwind.
  std::vector<double> thicknesses;
  /// If the ray comes in through an open side: the share of light that gets from there to the last point.
  std::optional<double> fadingFromSide;

  void find(const Lattice& lattice, const std::vector<double>& extinction, NodeIndex at,
            const RayPath& path) {
    thicknesses.clear();
    fadingFromSide.reset();
    double before = 0;
    for (std::size_t p = 0; p < path.size(); ++p) {
      if (p > voxelOnPath && lattice.isOpen) {
        if (const double share = shareInside(lattice, at, path[p - 1], path[p]); share < 1) {
          fadingFromSide = std::exp(-share * path[p].length * before);
          break;
        }
      }
      const double here = sampled(lattice, extinction, at, path[p].linear);
      thicknesses.push_back(path[p].length * (before + here) / 2);
      before = here;
    }
    if (lattice.isOpen && shareInside(lattice, at, path[voxelOnPath], path[0]) < 1)
      thicknesses[voxelOnPath] = 0;
  }

  SegmentRule ruleFrom(std::size_t upwind) const { return {thicknesses[upwind], thicknesses[upwind - 1]}; }
};

/// I - S at a voxel, given that in the plane before.
double excessAt(const Lattice& lattice, const std::vector<double>& source, const std::vector<double>& excess,
                NodeIndex at, const RayPath& path, const Passage& passage) {
  const double own = source[lattice.grid.nodeAt(at)];
  const auto riseAt = [&](std::size_t p) { return sampled(lattice, source, at, path[p].quadratic, own); };
  const std::size_t last = passage.thicknesses.size() - 1;
  double upwind = riseAt(last);
  double middle = riseAt(last - 1);
  double q = passage.fadingFromSide ? -(own + upwind) * *passage.fadingFromSide
                                    : sampled(lattice, excess, at, path.back().linear) +
                                          (sampled(lattice, source, at, path.back().linear, own) - upwind);
  for (std::size_t p = last; p > voxelOnPath; --p) {
    const SegmentRule rule = passage.ruleFrom(p);
    const double downwind = riseAt(p - 2);
    q = rule.fading * q - rule.upwind * (middle - upwind) - rule.downwind * (downwind - middle);
    upwind = std::exchange(middle, downwind);
  }
  return q;
}

int entryPlaneOf(const Lattice& lattice, Point direction) {
  return direction.z > 0 ? 0 : lattice.grid.nz - 1;
}

}  // namespace

Swept sweepOnHost(const Lattice& lattice, const std::vector<double>& extinction,
                  const std::vector<double>& source, const std::vector<Ray>& rays, Tracing tracing,
                  const std::function<double(const Ray&, std::size_t)>& incoming) {
  const Grid& grid = lattice.grid;
  const std::size_t columns = lattice.planeSize();
  Swept swept{std::vector<double>(source.size())};
  std::vector<double> excess(source.size());
  for (const Ray& ray : rays) {
    const int entry = entryPlaneOf(lattice, ray.direction);
    for (std::size_t column = 0; column < columns; ++column) {
      const std::size_t voxel = grid.nodeAt(0, 0, entry) + column;
      excess[voxel] = incoming(ray, column) - source[voxel];
    }
    for (int layer = 1; layer < grid.nz; ++layer) {
      const int plane = std::abs(entry - layer);
      const RayPath path = pathTo(lattice, ray.direction, plane, tracing);
      Passage passage;
#pragma omp parallel for private(passage) if (columns > 64)
      for (std::size_t column = 0; column < columns; ++column) {
        const std::size_t voxel = grid.nodeAt(0, 0, plane) + column;
        passage.find(lattice, extinction, grid.indexOf(voxel), path);
        excess[voxel] = excessAt(lattice, source, excess, grid.indexOf(voxel), path, passage);
      }
    }
    for (std::size_t voxel = 0; voxel < excess.size(); ++voxel)
      swept.excess[voxel] += ray.weight * excess[voxel];
    for (std::size_t column = 0; column < columns; ++column) {
      const double share = ray.weight * ray.direction.z / static_cast<double>(columns);
      swept.flux[0] += share * excess[column];
      swept.flux[1] += share * excess[excess.size() - columns + column];
    }
  }
  return swept;
}

std::vector<double> operatorOnHost(const Lattice& lattice, const std::vector<double>& extinction,
                                   const std::vector<Ray>& rays, Tracing tracing) {
  constexpr int escape = 13;
  const std::size_t voxels = extinction.size();
  std::vector<double> couplings(27 * voxels);
#pragma omp parallel for
  for (int plane = 0; plane < lattice.grid.nz; ++plane) {
    Passage passage;
    for (const Ray& ray : rays) {
      const bool enters = plane == entryPlaneOf(lattice, ray.direction);
      const RayPath path = enters ? RayPath(2) : pathTo(lattice, ray.direction, plane, tracing);
      for (std::size_t voxel = lattice.grid.nodeAt(0, 0, plane); voxel < lattice.grid.nodeAt(0, 0, plane + 1);
           ++voxel) {
        passage.find(lattice, extinction, lattice.grid.indexOf(voxel), path);
        std::vector<double> influence(passage.thicknesses.size());
        double through = 1;
        for (std::size_t p = voxelOnPath + 1; p < influence.size(); ++p) {
          const SegmentRule rule = passage.ruleFrom(p);
          influence[p] += through * rule.upwind;
          influence[p - 1] += through * (rule.downwind - rule.upwind);
          influence[p - 2] -= through * rule.downwind;
          through *= rule.fading;
        }
        // Slightly less than the transmitted share, to allow for light that the neighbours emit in the
        // previous layer.
        const double lost = through * passage.fadingFromSide.value_or((1 + through) / 2);
        influence.back() -= lost;
        couplings[escape * voxels + voxel] += ray.weight * lost;
        for (std::size_t p = 0; p < influence.size(); ++p) {
          forEachTap(path[p].quadratic, [&](NodeIndex offset, double weight) {
            const int index =
                escape + std::clamp(offset.x, -1, 1) + 3 * std::clamp(offset.y, -1, 1) + 9 * offset.z;
            couplings[static_cast<std::size_t>(index) * voxels + voxel] +=
                index == escape ? 0 : ray.weight * influence[p] * weight;
          });
        }
      }
    }
  }
  return couplings;
}

std::vector<float> imageOnHost(const Lattice& lattice, const Medium& medium, const Band& band,
                               const std::vector<double>& source, Point direction) {
  const Grid& grid = lattice.grid;
  const int steps = imageStepsFor(lattice, direction);
  const int exit = grid.nz - 1 - entryPlaneOf(lattice, direction);
  const int back = direction.z > 0 ? -1 : 1;
  const auto tapsAt = [](double place) {
    return Taps{
        static_cast<int>(std::floor(place)), 2, {1 + std::floor(place) - place, place - std::floor(place)}};
  };
  std::vector<float> image(lattice.planeSize());
#pragma omp parallel for
  for (std::size_t column = 0; column < image.size(); ++column) {
    double x = grid.indexOf(column).x;
    double y = grid.indexOf(column).y;
    double nearExtinction = medium.extinction[grid.nodeAt(0, 0, exit) + column];
    double nearSource = source[grid.nodeAt(0, 0, exit) + column];
    double intensity = nearSource;
    double through = 1;
    for (int step = 0; step < steps * (grid.nz - 1) && through > 1e-9; ++step) {
      const int plane = exit + back * (step / steps);
      const double length = (lattice.heightOf(plane) - lattice.heightOf(plane + back)) / direction.z / steps;
      const double share = (step % steps + 1.0) / steps;
      x -= length * direction.x / lattice.dx;
      y -= length * direction.y / lattice.dy;
      const std::array taps = {
          tapsAt(x), tapsAt(y),
          back > 0 ? Taps{plane, 2, {1 - share, share}} : Taps{plane - 1, 2, {share, 1 - share}}};
      const double farExtinction = sampled(lattice, medium.extinction, {}, taps);
      const double farSource = sampled(lattice, source, {}, taps);
      const SegmentRule rule(band.opacity * length * (nearExtinction + farExtinction) / 2, 0);
      intensity += through * rule.upwind * (farSource - nearSource);
      through *= rule.fading;
      nearExtinction = farExtinction;
      nearSource = farSource;
    }
    const std::size_t entry =
        lattice.voxelAt(static_cast<int>(std::floor(x + 0.5)), static_cast<int>(std::floor(y + 0.5)), 0);
    image[column] =
        static_cast<float>(intensity + through * (incomingOf(medium, direction, entry) - nearSource));
  }
  return image;
}

}  // namespace rotorlab
