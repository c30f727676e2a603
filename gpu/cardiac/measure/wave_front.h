#pragma once

#include "core/cardiac/anatomy/domain.h"
#include "gpu/runtime/device_field.h"

namespace rotorlab {

/// Finds the wave front and the filaments of a tissue on a device, and leaves them there.
class WaveFront {
 public:
  WaveFront(std::shared_ptr<const Domain> domain, std::shared_ptr<Device> device);

  /// The fields may be anywhere.
  Interior find(const Field& potential, const Field& lag, double level);

 private:
  std::shared_ptr<const Domain> domain_;
  std::shared_ptr<Device> device_;
  cl::CommandQueue queue_;
  Kernel kernel_;
  Buffer<cl_int> nodes_;  ///< The neighbours of each node of a grid, or the corners of each tetrahedron.
  std::size_t itemCount_ = 0;
  Buffer<float> points_;
  Buffer<cl_uint> places_;
  Buffer<cl_uchar> cases_;
  Buffer<cl_int> counts_;
  Buffer<float> stagedPotential_;
  Buffer<float> stagedLag_;
  FieldPool triangles_;
  FieldPool segments_;
  int cornerRoom_ = 1024;
  int segmentRoom_ = 64;
};

}  // namespace rotorlab
