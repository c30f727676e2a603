#include "gpu/radiative/voxel_space.h"

#include <fmt/core.h>

#include "core/support/errors.h"

namespace rotorlab {

VoxelSpace::VoxelSpace(Lattice lattice, bool doublePrecision, std::shared_ptr<Device> device,
                       KernelShape shape)
    : lattice_(std::move(lattice)),
      device_(std::move(device)),
      queue_(device_->makeQueue()),
      isDouble_(doublePrecision),
      isGpu_(shape == KernelShape::Gpu) {
  constexpr double arrayCount = 56;
  constexpr double mostVoxels = 2e9;
  requireOneDevice(*device_, "Radiative transfer");
  requirePrecision(device_->info(), doublePrecision);
  const Grid& grid = lattice_.grid;
  const int row = grid.nx + (isGpu_ ? 2 : 10);
  const double voxels = 1.0 * row * (grid.ny + 2) * (grid.nz + 2);
  const double bytes = voxels * (isDouble_ ? 8 : 4);
  requireDeviceMemory(device_->info(), arrayCount * bytes, 27 * bytes,
                      isDouble_ ? "Use a smaller grid, or single precision." : "Use a smaller grid.");
  if (voxels > mostVoxels) throw InputError("The kernels count voxels with 32 bits. Use a smaller grid.");
  layout_ = {grid.nx, grid.ny, grid.nz, row, row * (grid.ny + 2), static_cast<cl_int>(voxels), {}};
  program_ = device_->program(
      kernelFiles({"runtime/arithmetic", "radiative/voxels", "radiative/segment", "radiative/formal",
                   "radiative/splitting", "radiative/acceleration", "radiative/transfer_observe"}),
      fmt::format(
          "{} -DWIDE_SUMS={:d} -DCOMPARISON_LENGTH={} -DVOXEL_GROUP={} -DRAY_GROUPS={} -DOPEN_SIDES={:d}",
          arithmeticOptions(isDouble_, shape), device_->info().hasDouble, comparisonLength, voxelGroup,
          rayGroups, lattice_.isOpen));
}

std::vector<double> VoxelSpace::withRims(const std::vector<double>& values) const {
  std::vector<std::size_t> originals;
  for (int y = -1; y <= layout_.ny; ++y) {
    for (int x = -1; x + 1 < layout_.row; ++x) originals.push_back(lattice_.voxelAt(x, y, 0));
  }
  std::vector<double> padded;
  padded.reserve(values.size() / lattice_.planeSize() * originals.size());
  for (std::size_t plane = 0; plane < values.size(); plane += lattice_.planeSize()) {
    for (const std::size_t original : originals) padded.push_back(values[plane + original]);
  }
  return padded;
}

void VoxelSpace::write(RealBuffer& buffer, std::size_t array, const std::vector<double>& values) const {
  buffer.write(queue_, withRims(values), array * arrayLength() + planeLength());
}

std::vector<double> VoxelSpace::read(const RealBuffer& buffer, std::size_t array) const {
  const std::vector<double> padded = buffer.read(queue_, arrayLength(), array * arrayLength());
  std::vector<double> values;
  values.reserve(lattice_.grid.nodeCount());
  for (std::ptrdiff_t z = 1; z <= layout_.nz; ++z) {
    for (std::ptrdiff_t y = 1; y <= layout_.ny; ++y) {
      const auto first = padded.begin() + z * layout_.plane + y * layout_.row + 1;
      values.insert(values.end(), first, first + layout_.nx);
    }
  }
  return values;
}

void VoxelSpace::copy(const RealBuffer& from, std::size_t fromArray, const RealBuffer& to,
                      std::size_t toArray) const {
  const std::size_t bytes = arrayLength() * from.valueBytes();
  check(queue_.enqueueCopyBuffer(from.memory(), to.memory(), fromArray * bytes, toArray * bytes, bytes),
        "Copying on the device");
}

}  // namespace rotorlab
