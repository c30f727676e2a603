#include "gpu/radiative/ray_bundle.h"

#include <algorithm>

namespace rotorlab {
namespace {

/// The directions whose characteristics are tracked together. Each takes an array.
constexpr std::size_t raysATrack = 4;

bool comeInPairs(std::span<const Ray> rays) {
  return std::ranges::equal(
      rays.first(rays.size() / 2), rays.subspan(rays.size() / 2), [](const Ray& up, const Ray& down) {
        return up.weight == down.weight && up.direction.x == -down.direction.x &&
               up.direction.y == -down.direction.y && up.direction.z == -down.direction.z;
      });
}

template <typename Plain>
void appendBytes(std::vector<cl_uchar>& bytes, const Plain& value) {
  const auto own = std::bit_cast<std::array<cl_uchar, sizeof(Plain)>>(value);
  bytes.insert(bytes.end(), own.begin(), own.end());
}

/// As PathPoint in segment.cl.
void appendPoint(std::vector<cl_uchar>& bytes, const PathPoint& point, const VoxelSpace& space) {
  const VoxelSpace::Layout& layout = space.layout();
  const std::array steps = {1, layout.row, layout.plane};
  // In the upwind plane A is x and B is y, which is how the fronts are read.
  std::array<std::size_t, 2> axes = {0, 1};
  if (point.quadratic[2].count > 1) axes = {point.quadratic[0].count > 1 ? 0U : 1U, 2};
  const auto lowestOf = [&](const std::array<Taps, 3>& taps, std::size_t axis) {
    const auto fromRim = [&](int first, int count) {
      return space.lattice().isOpen ? first + 1 : Lattice::wrapped(first + 1, count);
    };
    return std::array{fromRim(taps[0].first, layout.nx), fromRim(taps[1].first, layout.ny), taps[2].first,
                      point.quadratic[axis].count > 1 ? steps[axis] : 0};
  };
  appendBytes(bytes, lowestOf(point.quadratic, axes[0]));
  appendBytes(bytes, lowestOf(point.linear, axes[1]));

  std::vector<double> reals;
  for (const std::size_t axis : axes) {
    reals.insert(reals.end(), point.quadratic[axis].weights.begin(), point.quadratic[axis].weights.end());
    reals.push_back(point.linear[axis].weights[1]);
  }
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Taps& taps = point.quadratic[axis];
    std::array<double, 4> lumped = {0, 0, 0, axis == 0 ? point.length / 2 : point.offsetAlong(axis - 1)};
    for (int tap = 0; tap < taps.count; ++tap)
      lumped[static_cast<std::size_t>(std::clamp(taps.first + tap + 1, 0, 2))] +=
          taps.weights[static_cast<std::size_t>(tap)];
    reals.insert(reals.end(), lumped.begin(), lumped.end());
  }
  for (const double value : reals)
    space.isDouble() ? appendBytes(bytes, value) : appendBytes(bytes, static_cast<float>(value));
}

}  // namespace

RayBundle::RayBundle(const VoxelSpace& space, std::vector<Ray> rays, Tracing tracing)
    : space_(&space),
      rays_(std::move(rays)),
      tracing_(tracing),
      sweepPlane_(space.kernel("sweepPlane")),
      track_(space.kernel("trackRays")),
      gather_(space.kernel("gatherRays")),
      sumFronts_(space.kernel("sumFronts")),
      buildOperator_(space.kernel("buildOperator")),
      fronts_(space.reals(3 * rays_.size() * space.planeLength())),
      frontSums_(space.reals(2 * rays_.size() * static_cast<std::size_t>(space.layout().nx))),
      tracks_(space.reals(tracing == Tracing::Rays ? std::min(raysATrack, rays_.size()) * space.arrayLength()
                                                   : 1)) {
  std::vector<double> directions;
  for (const Ray& ray : rays_)
    directions.insert(directions.end(), {ray.direction.x, ray.direction.y, ray.direction.z, ray.weight});
  directions_ = RealBuffer::of(space.queue(), space.isDouble(), directions);
  sendPaths();
}

void RayBundle::sendPaths() {
  const Lattice& lattice = space_->lattice();
  const Grid& grid = lattice.grid;
  const bool repeats = tracing_ == Tracing::Planes && lattice.isEven();
  std::vector<cl_int> paths;
  std::vector<cl_uchar> points;
  cl_int count = 0;
  for (int plane = 0; plane < grid.nz; ++plane) {
    for (const Ray& ray : rays_) {
      std::array ends = {count, count};
      if (repeats && plane > 1 && plane < grid.nz - 1) {
        std::copy_n(paths.end() - 4 * std::ssize(rays_), 2, ends.begin());
      } else if (plane != (ray.direction.z > 0 ? 0 : grid.nz - 1)) {
        for (const PathPoint& point : pathTo(lattice, ray.direction, plane, tracing_)) {
          appendPoint(points, point, *space_);
          ends[1] = count++;
        }
      }
      const auto [x, y] = driftAt(lattice, ray.direction, plane);
      paths.insert(paths.end(),
                   {ends[0], ends[1], Lattice::wrapped(x, grid.nx), Lattice::wrapped(y, grid.ny)});
    }
  }
  paths_ = Buffer<cl_int>::of(space_->queue(), paths);
  points_ = Buffer<cl_uchar>::of(space_->queue(), points);
}

/// How much one launch does: little enough to stay far below a display driver's time limit.
int RayBundle::planesALaunch(std::size_t rays) const {
  constexpr std::size_t voxelDirections = 16'000'000;
  return static_cast<int>(
      std::clamp<std::size_t>(voxelDirections / (rays * space_->lattice().planeSize()), 1, space_->planes()));
}

void RayBundle::sweep(const Inputs& inputs, const RealBuffer& sums, int axis) {
  const double weight = axis == 3 ? inputs.band.weight : inputs.band.fluxWeight();
  const auto along = [&](int which) { return axis == which ? weight : 0.0; };
  const Reals moment = space_->argument({along(0), along(1), along(2), along(3)});
  const cl_int inPairs = axis == 3 && comeInPairs(rays_) ? 1 : 0;
  if (tracing_ == Tracing::Rays) {
    trackAndGather(inputs, sums, moment, inPairs);
    return;
  }
  const auto upward =
      static_cast<cl_int>(std::ranges::count_if(rays_, [](const Ray& ray) { return ray.direction.z > 0; }));
  const std::size_t width = space_->isGpu() ? VoxelSpace::voxelGroup : 1;
  const std::size_t groups =
      space_->isGpu()
          ? std::bit_floor(std::clamp<std::size_t>(
                sweepPlane_.largestGroup(space_->device()->handle()) / width, 1, VoxelSpace::rayGroups))
          : 1;
  for (cl_int layer = 0; layer < space_->layout().nz; ++layer) {
    sweepPlane_.launch(space_->queue(), {space_->planeItems(), groups, 2}, {width, groups, 1}, sums.memory(),
                       fronts_.memory(), inputs.arrays->memory(), static_cast<cl_int>(inputs.source),
                       inputs.medium->memory(), inputs.incoming->memory(), directions_.memory(),
                       paths_.memory(), points_.memory(), upward, rayCount(), moment,
                       space_->argumentOf(inputs.band, inputs.isFirstBand), inPairs, layer, space_->layout());
  }
}

void RayBundle::trackAndGather(const Inputs& inputs, const RealBuffer& sums, const Reals& moment,
                               cl_int inPairs) {
  const cl_int planes = space_->layout().nz;
  const int layers = planesALaunch(raysATrack);
  const Reals band = space_->argumentOf(inputs.band, inputs.isFirstBand);
  for (std::size_t first = 0; first < rays_.size(); first += raysATrack) {
    const std::size_t count = std::min(raysATrack, rays_.size() - first);
    for (cl_int layer = 0; layer < planes; layer += layers) {
      space_->overPlanes(track_, count, tracks_.memory(), fronts_.memory(), inputs.arrays->memory(),
                         static_cast<cl_int>(inputs.source), inputs.medium->memory(),
                         inputs.incoming->memory(), directions_.memory(), paths_.memory(), points_.memory(),
                         static_cast<cl_int>(first), rayCount(), band, inPairs, layer,
                         std::min(layer + layers, planes));
    }
    space_->overPlanes(gather_, space_->planes(), sums.memory(), tracks_.memory(), directions_.memory(),
                       paths_.memory(), static_cast<cl_int>(first), static_cast<cl_int>(first + count),
                       rayCount(), moment, band);
  }
}

std::array<double, 2> RayBundle::fluxes() {
  const auto columns = static_cast<std::size_t>(space_->layout().nx);
  space_->overItems(sumFronts_, columns, rays_.size(), frontSums_.memory(), fronts_.memory(), rayCount());
  const std::vector<double> sums = frontSums_.read(space_->queue(), 2 * columns * rays_.size());
  std::array<double, 2> result{};
  for (std::size_t i = 0; i < sums.size(); ++i) {
    const Ray& ray = rays_[i / 2 / columns];
    result[ray.direction.z > 0 ? i % 2 : 1 - i % 2] +=
        ray.weight * ray.direction.z * sums[i] / static_cast<double>(space_->lattice().planeSize());
  }
  return result;
}

void RayBundle::buildOperator(const RealBuffer& medium, const std::vector<Band>& bands,
                              const RealBuffer& couplings) {
  const int planes = planesALaunch(rays_.size());
  for (const Band& band : bands) {
    for (cl_int first = 0; first < space_->layout().nz; first += planes) {
      space_->overPlanes(
          buildOperator_, static_cast<std::size_t>(std::min(planes, space_->layout().nz - first)),
          couplings.memory(), medium.memory(), directions_.memory(), paths_.memory(), points_.memory(),
          rayCount(), space_->argumentOf(band, &band == bands.data()), first);
    }
  }
}

std::size_t RayBundle::bytes() const {
  return directions_.bytes() + paths_.bytes() + points_.bytes() + fronts_.bytes() + frontSums_.bytes() +
         tracks_.bytes();
}

}  // namespace rotorlab
