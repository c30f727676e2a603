#pragma once

#include "core/radiative/solver/ray_path.h"
#include "core/radiative/solver/rays.h"
#include "gpu/radiative/voxel_space.h"

namespace rotorlab {

/// Rays with their paths on a device, and the kernels that follow them.
class RayBundle {
 public:
  /// The upward rays come first. The space outlives the bundle.
  RayBundle(const VoxelSpace& space, std::vector<Ray> rays, Tracing tracing);

  struct Inputs {
    const RealBuffer* arrays;
    std::size_t source;  ///< Which of them is the source function.
    const RealBuffer* medium;
    const RealBuffer* incoming;
    Band band;
    bool isFirstBand = true;  ///< Later ones add to the sums.
  };

  /// Leaves two parts of the sum of weight times (I - S) in the first two arrays of `sums`. With an axis, the
  /// weights are times the rays' components along it, and the band's is that for fluxes.
  void sweep(const Inputs& inputs, const RealBuffer& sums, int axis = 3);

  /// The upward flux of the last sweep, through the bottom and the top.
  std::array<double, 2> fluxes();

  void buildOperator(const RealBuffer& medium, const std::vector<Band>& bands, const RealBuffer& couplings);

  Tracing tracing() const { return tracing_; }
  std::size_t bytes() const;

 private:
  void sendPaths();
  void trackAndGather(const Inputs& inputs, const RealBuffer& sums, const Reals& moment, cl_int inPairs);
  cl_int rayCount() const { return static_cast<cl_int>(rays_.size()); }
  int planesALaunch(std::size_t rays) const;

  const VoxelSpace* space_;
  std::vector<Ray> rays_;
  Tracing tracing_;
  Kernel sweepPlane_;
  Kernel track_;
  Kernel gather_;
  Kernel sumFronts_;
  Kernel buildOperator_;
  RealBuffer directions_;
  Buffer<cl_int> paths_;
  Buffer<cl_uchar> points_;
  RealBuffer fronts_;
  RealBuffer frontSums_;
  RealBuffer tracks_;
};

}  // namespace rotorlab
