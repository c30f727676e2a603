#pragma once

#include "core/simulation/field.h"
#include "core/simulation/tree.h"
#include "gpu/runtime/devices.h"

namespace rotorlab {

/// Where a tree goes in a frame, in pixels from its lower left corner.
struct TreePlacement {
  double width = 0;
  double height = 0;
  double scale = 1;
  double phase = 1;  ///< How far the last change has gone, from 0 to 1.

  std::array<double, 4> skin{};  ///< The lower left corner and the size of the outermost box.

  double middle = 0.5;  ///< The share of the pedigree's leaves that is left of the frame's middle.
  double span = 0;      ///< The width of all of them.
  double top = 0;
  double bottom = 0;

  bool operator==(const TreePlacement&) const = default;
};

/// Lays trees out on a device, as shapes of eight floats that stay there. Throws RunError.
class TreeLayout {
 public:
  static constexpr std::size_t floatsAShape = 8;

  explicit TreeLayout(std::shared_ptr<Device> device);
  TreeLayout(const TreeLayout&) = delete;
  TreeLayout& operator=(const TreeLayout&) = delete;
  ~TreeLayout();

  /// `values` has one value for each compartment, and may be on the host or on any device.
  std::shared_ptr<const Field> boxesOf(const Tree& tree, const Field& values, const TreePlacement& placement);
  std::shared_ptr<const Field> pedigreeOf(const Tree& tree, const Field& values,
                                          const TreePlacement& placement);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace rotorlab
