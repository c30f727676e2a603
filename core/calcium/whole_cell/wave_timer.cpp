#include "core/calcium/whole_cell/wave_timer.h"

#include <algorithm>

#include "core/calcium/whole_cell/unit_lattice.h"
#include "core/simulation/record_table.h"

namespace rotorlab {
namespace {

auto wavePlaneTable() {
  return recordTable("wave", {"plane", "lowest_uM", "peak_uM", "peak_ms", "has_passed"}, [](auto& row) {
    return std::tie(row.index, row.lowest, row.peak, row.peakTime, row.hasPassed);
  });
}

}  // namespace

void WaveTimer::start(int first, int last, int planeCount) {
  const int way = planeCount - 1 - last >= first ? 1 : -1;
  planes_.clear();
  for (int plane = way > 0 ? last + 1 : first - 1; plane >= 0 && plane < planeCount; plane += way)
    planes_.push_back({static_cast<std::size_t>(plane)});
}

void WaveTimer::add(double time, std::span<const double> meansOfPlanes) {
  // A cluster of sparks raises a plane's mean by less than this, in µM.
  constexpr double leastRise = 0.6;
  for (Plane& plane : planes_) {
    const double mean = meansOfPlanes[plane.index];
    if (plane.hasPassed) continue;
    const double rise = plane.peak - plane.lowest;
    if (rise > leastRise && mean < plane.peak - rise / 4) {
      plane.hasPassed = true;
    } else if (mean < plane.lowest) {
      plane = {plane.index, mean, mean, time};
    } else if (mean > plane.peak) {
      plane = {plane.index, plane.lowest, mean, time};
    }
  }
}

double WaveTimer::speed() const {
  constexpr std::ptrdiff_t leastPlanes = 5;
  // In µm/s. Anything faster is the whole cell firing at once.
  constexpr double fastest = 500;
  const auto reached = std::ranges::find(planes_, false, &Plane::hasPassed);
  if (reached == planes_.begin()) return NAN;
  // Beyond the latest peak, the planes belong to a wave that came the other way.
  const auto end = std::ranges::max_element(planes_.begin(), reached, {}, &Plane::peakTime) + 1;
  if (end - planes_.begin() < leastPlanes) return NAN;
  // The median over all pairs of planes is hardly moved by a few that sparks reached first.
  std::vector<double> delays;
  for (auto far = planes_.begin(); far != end; ++far) {
    for (auto near = planes_.begin(); near != far; ++near)
      delays.push_back((far->peakTime - near->peakTime) / static_cast<double>(far - near));
  }
  const auto median = delays.begin() + std::ssize(delays) / 2;
  std::ranges::nth_element(delays, median);
  const double speed = 1000 * 2 * UnitLattice::voxelSize.x / *median;
  return speed > 0 && speed < fastest ? speed : NAN;
}

bool WaveTimer::isOver() const {
  return std::ranges::all_of(planes_, &Plane::hasPassed);
}

bool WaveTimer::wasDisturbed() const {
  constexpr double tolerableShare = 0.1;
  if (!isOver()) return false;
  double pairs = 0;
  double outOfTurn = 0;
  for (auto far = planes_.begin(); far != planes_.end(); ++far) {
    pairs += static_cast<double>(far - planes_.begin());
    outOfTurn += static_cast<double>(std::count_if(
        planes_.begin(), far, [&](const Plane& near) { return near.peakTime >= far->peakTime; }));
  }
  return outOfTurn > tolerableShare * pairs;
}

void WaveTimer::stop() {
  planes_.erase(std::ranges::find(planes_, false, &Plane::hasPassed), planes_.end());
}

void WaveTimer::save(Snapshot& snapshot) const {
  wavePlaneTable().put(snapshot, planes_);
}

void WaveTimer::restore(const Snapshot& snapshot) {
  planes_ = wavePlaneTable().get<Plane>(snapshot);
}

}  // namespace rotorlab
