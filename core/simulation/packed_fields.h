#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace rotorlab {

/// A script writes a field by changing a snapshot, in which the field usually has a dataset of its own name.
/// A Simulation that packs all its fields into one dataset also derives from this, to say where they lie.
class PackedFields {
 public:
  struct Packing {
    std::string dataset;
    std::vector<std::int64_t> places;  ///< In the dataset, for each of the field's values; -1 if it has none.
  };

  virtual ~PackedFields() = default;
  /// `index` is into Description::fields().
  virtual Packing packingOf(std::size_t index) const = 0;
};

}  // namespace rotorlab
