#include "gpu/cardiac/tissue/device_coupling.h"

#include <algorithm>
#include <functional>
#include <limits>

#include "gpu/cardiac/common/stretches.h"

namespace rotorlab {
namespace {

struct Windows {
  std::vector<cl_int> starts;
  std::vector<cl_uchar> places;
};

/// For each neighbour of a block, where a stretch of two blocks begins that holds it for every row. An entry
/// with no weight may be anywhere in that.
Windows windowsOf(const EllMatrix& rows, std::size_t block) {
  Windows windows{.places = std::vector<cl_uchar>(rows.columns.size())};
  for (std::size_t first = 0; first < rows.columns.size(); first += block) {
    cl_int lowest = std::numeric_limits<cl_int>::max();
    cl_int highest = std::numeric_limits<cl_int>::min();
    for (std::size_t entry = first; entry < first + block; ++entry) {
      if (rows.weights[entry] == 0) continue;
      lowest = std::min(lowest, rows.columns[entry]);
      highest = std::max(highest, rows.columns[entry]);
    }
    if (lowest > highest) lowest = highest = rows.columns[first];
    const bool fits = static_cast<std::size_t>(highest - lowest) < 2 * block;
    windows.starts.push_back(fits ? lowest : std::numeric_limits<cl_int>::min());
    for (std::size_t entry = first; fits && entry < first + block; ++entry)
      windows.places[entry] =
          static_cast<cl_uchar>(rows.weights[entry] == 0 ? 0 : rows.columns[entry] - lowest);
  }
  return windows;
}

}  // namespace

int DeviceCoupling::load(const Coupling& coupling, const std::optional<StencilTable>& stencil,
                         std::size_t first, std::size_t count) {
  // The old buffers go first, so that the device never holds two matrices.
  *this = {queue_, doublePrecision_, shape_};
  const Grid& grid = coupling.domain().grid;
  std::vector<cl_int> offsets;
  for (const NodeIndex step : coupling.neighbours())
    offsets.push_back((step.z * grid.ny + step.y) * grid.nx + step.x);
  width_ = static_cast<int>(offsets.size());
  isSparse_ = !stencil;
  hasWindows_ = isSparse_ && shape_ != KernelShape::Gpu && !coupling.domain().mesh && !doublePrecision_;
  // A box keeps room for the widest stencil and a window, so that neither a slider nor paint moves the
  // arrays.
  const int window = shape_ == KernelShape::Gpu ? 0 : 2 * blockOf(shape_);
  int reach = 0;
  if (coupling.domain().isBox())
    reach = static_cast<int>(grid.nodeAt(1, grid.isCable() ? 0 : 1, grid.isSolid() ? 1 : 0));
  if (stencil) {
    offsets_ = Buffer<cl_int>::of(queue_, offsets);
    const auto rows = std::span(stencil->rowOfNode).subspan(first);
    stencilRows_ = Buffer<cl_ushort>(queue_, count);
    stencilRows_.write(queue_, rows.first(std::min(count, rows.size())));
    weights_ = RealBuffer::of(queue_, doublePrecision_, stencil->weights);
  } else {
    const EllMatrix matrix = coupling.matrix(first, count, block());
    const auto [lowest, highest] = std::ranges::minmax(matrix.columns);
    reach = std::max({reach, -lowest, highest + 1 - static_cast<int>(count)});
    blockStarts_ = matrix.starts;
    columns_ = Buffer<cl_int>::unfilled(queue_, matrix.columns.size());
    weights_ = RealBuffer(queue_, doublePrecision_, matrix.weights.size());
    if (hasWindows_) {
      windows_ = Buffer<cl_int>::unfilled(queue_, matrix.columns.size() / block());
      placesInWindows_ = Buffer<cl_uchar>::unfilled(queue_, matrix.columns.size());
    }
    writeRows(matrix, 0);
  }
  if (coupling.domain().mesh) starts_ = Buffer<cl_int>::of(queue_, blockStarts_);
  return reach + window;
}

void DeviceCoupling::writeRows(const EllMatrix& rows, std::size_t firstEntry) {
  columns_.write(queue_, rows.columns, firstEntry);
  weights_.write(queue_, rows.weights, firstEntry);
  if (!hasWindows_) return;
  const Windows windows = windowsOf(rows, block());
  windows_.write(queue_, windows.starts, firstEntry / block());
  placesInWindows_.write(queue_, windows.places, firstEntry);
}

void DeviceCoupling::update(const Coupling& coupling, const Coupling& before) {
  constexpr std::size_t widestGap = 512;
  forEachStretch(before.regions()->nodesAffectedBy(coupling.regions()->labels()), std::identity(), widestGap,
                 [&](std::span<const std::size_t> nodes) {
                   const std::size_t first = nodes.front() / block() * block();
                   EllMatrix rows =
                       coupling.matrix(first, roundedUp(nodes.back() + 1, block()) - first, block());
                   for (std::int32_t& column : rows.columns) column += static_cast<std::int32_t>(first);
                   writeRows(rows, static_cast<std::size_t>(blockStarts_[first / block()]) * block());
                 });
}

std::size_t DeviceCoupling::bytes() const {
  return columns_.bytes() + stencilRows_.bytes() + weights_.bytes() + windows_.bytes() +
         placesInWindows_.bytes();
}

}  // namespace rotorlab
