#pragma once

#include "core/simulation/outputs.h"
#include "gpu/runtime/devices.h"

namespace rotorlab {

/// The surfaces on which a field has each of some values. Normals point towards lower values, and from that
/// side the triangles run anticlockwise.
struct Isosurfaces {
  std::shared_ptr<const Field> corners;  ///< A position and a normal each.
  std::vector<int> ends;                 ///< For each level, the corner after its last.
};

/// Extracts isosurfaces of any field of a solid on a device, and leaves them there.
class IsosurfaceFinder {
 public:
  /// `valueIndices` is as in Solid.
  IsosurfaceFinder(std::shared_ptr<Device> device, const Grid& grid,
                   const std::vector<std::int32_t>& valueIndices);
  IsosurfaceFinder(const IsosurfaceFinder&) = delete;
  IsosurfaceFinder& operator=(const IsosurfaceFinder&) = delete;
  ~IsosurfaceFinder();

  /// The field may be on the host or on any device. Throws RunError.
  Isosurfaces find(const Field& field, const std::vector<float>& levels);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace rotorlab
