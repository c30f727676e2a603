#pragma once

#include "core/cardiac/anatomy/coupling.h"
#include "gpu/runtime/kernel_source.h"
#include "gpu/runtime/real_buffer.h"

namespace rotorlab {

/// The diffusion operator of a range of nodes on a device, in the forms that tissue_diffusion.cl describes.
class DeviceCoupling {
 public:
  DeviceCoupling(cl::CommandQueue queue, bool doublePrecision, KernelShape shape)
      : queue_(std::move(queue)), doublePrecision_(doublePrecision), shape_(shape) {}

  /// `count` is a multiple of a block. Returns how many nodes beyond either end of the range the kernels
  /// read.
  int load(const Coupling& coupling, const std::optional<StencilTable>& stencil, std::size_t first,
           std::size_t count);
  /// Changes only the rows that paint has changed. It has to be a matrix of the whole tissue.
  void update(const Coupling& coupling, const Coupling& before);

  bool isSparse() const { return isSparse_; }
  /// How many neighbours a node on a grid has.
  int width() const { return width_; }
  std::size_t bytes() const;

  /// Calls `launch` with the arguments that COUPLING_ARGUMENTS declares.
  void passTo(const auto& launch) const {
    launch(isSparse_ ? columns_.memory() : stencilRows_.memory(), weights_.memory(), starts_.memory(),
           windows_.memory(), placesInWindows_.memory(), offsets_.memory(), width_);
  }

 private:
  std::size_t block() const { return static_cast<std::size_t>(blockOf(shape_)); }
  void writeRows(const EllMatrix& rows, std::size_t firstEntry);

  cl::CommandQueue queue_;
  bool doublePrecision_;
  KernelShape shape_;
  bool isSparse_ = false;
  bool hasWindows_ = false;
  int width_ = 0;
  Buffer<cl_int> columns_;
  Buffer<cl_ushort> stencilRows_;
  Buffer<cl_int> offsets_;
  Buffer<cl_int> starts_;
  std::vector<cl_int> blockStarts_;  ///< The host's copy of starts_.
  Buffer<cl_int> windows_;
  Buffer<cl_uchar> placesInWindows_;
  RealBuffer weights_;
};

}  // namespace rotorlab
