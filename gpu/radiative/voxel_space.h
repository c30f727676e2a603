#pragma once

#include "core/radiative/solver/medium.h"
#include "gpu/runtime/device.h"
#include "gpu/runtime/kernel_source.h"
#include "gpu/runtime/real_buffer.h"

namespace rotorlab {

/// A lattice on a device: its program, how its arrays are laid out, and how kernels are launched over it.
class VoxelSpace {
 public:
  /// As in voxels.cl.
  struct Layout {
    cl_int nx, ny, nz, row, plane, array;
    std::array<cl_int, 2> unused;
  };

  /// The numbers that compareCorrections leaves for each line.
  static constexpr std::size_t comparisonLength = 45;
  static constexpr std::size_t voxelGroup = 32;
  static constexpr std::size_t rayGroups = 8;

  /// Throws InputError, before anything is allocated, if the device lacks the precision or the memory.
  VoxelSpace(Lattice lattice, bool doublePrecision, std::shared_ptr<Device> device, KernelShape shape);

  const Lattice& lattice() const { return lattice_; }
  const Layout& layout() const { return layout_; }
  const std::shared_ptr<Device>& device() const { return device_; }
  const cl::CommandQueue& queue() const { return queue_; }
  bool isDouble() const { return isDouble_; }
  bool isGpu() const { return isGpu_; }
  Kernel kernel(const char* name) const { return {program_, name}; }

  std::size_t planeLength() const { return static_cast<std::size_t>(layout_.plane); }
  std::size_t arrayLength() const { return static_cast<std::size_t>(layout_.array); }
  std::size_t planes() const { return lattice_.heights.size(); }
  RealBuffer reals(std::size_t count) const { return {queue_, isDouble_, count}; }
  Reals argument(std::initializer_list<double> values) const { return {isDouble_, values}; }
  /// As Band in voxels.cl.
  Reals argumentOf(const Band& band, bool isFirst) const {
    return argument({band.opacity, band.weight, band.lineShare, isFirst ? 1.0 : 0.0});
  }

  /// Whole planes of values, with their rims in x and y.
  std::vector<double> withRims(const std::vector<double>& values) const;
  void write(RealBuffer& buffer, std::size_t array, const std::vector<double>& values) const;
  std::vector<double> read(const RealBuffer& buffer, std::size_t array) const;
  void copy(const RealBuffer& from, std::size_t fromArray, const RealBuffer& to, std::size_t toArray) const;

  /// The work-items that cover a plane, and how many make a group.
  std::size_t planeItems() const {
    return isGpu_ ? roundedUp(lattice_.planeSize(), 2 * voxelGroup) : static_cast<std::size_t>(layout_.ny);
  }
  std::size_t group() const { return isGpu_ ? 2 * voxelGroup : 1; }
  std::size_t linesAPlane() const { return static_cast<std::size_t>(isGpu_ ? layout_.nx : layout_.ny); }

  /// These add the layout to the arguments. `count` is the extent of dimension 1.
  template <typename... Arguments>
  void overPlanes(Kernel& kernel, std::size_t count, const Arguments&... arguments) const {
    kernel.launch(queue_, {planeItems(), count}, {group(), 1}, arguments..., layout_);
  }
  template <typename... Arguments>
  void overItems(Kernel& kernel, std::size_t items, std::size_t count, const Arguments&... arguments) const {
    kernel.launch(queue_, {roundedUp(items, voxelGroup), count}, {voxelGroup, 1}, arguments..., layout_);
  }

 private:
  Lattice lattice_;
  std::shared_ptr<Device> device_;
  cl::CommandQueue queue_;
  bool isDouble_;
  bool isGpu_;
  Layout layout_{};
  cl::Program program_;
};

}  // namespace rotorlab
