#pragma once

#include <span>

#include "core/cardiac/anatomy/coupling.h"
#include "core/cardiac/ecg/body.h"

// The heart's currents are K V, where K is the stiffness matrix of the conductivity within its cells. By
// reciprocity, an electrode reads -(K Z) . V, where Z is the potential in the torso of a unit current into
// that electrode: its lead field.
namespace rotorlab {

/// For each electrode, Z at the cells of the torso. It is only kept near the heart.
using LeadFields = std::array<std::vector<double>, electrodeNames.size()>;

/// Solves for the fields that are empty, or takes them from the cache.
void completeLeadFields(LeadFields& fields, const Body& body, const ElectrodePlaces& electrodes,
                        const Domain& domain);

/// For each node, its weight in each of the EightLeads.
std::vector<float> leadWeightsOf(const LeadFields& fields, const Body& body,
                                 const std::shared_ptr<const RegionMap>& regions);

/// The potential all over the skin. It takes a solution of the torso for each map, and so has coarser cells.
class BodySurfaceMap {
 public:
  BodySurfaceMap(const Body& body, const std::shared_ptr<const RegionMap>& regions);

  /// In mV from the mean of the three limb electrodes, by the angle and the height of Body::OnSkin.
  Raster rasterOf(std::span<const float> potentials, const ElectrodePlaces& electrodes) const;

 private:
  struct Source {
    std::uint32_t node = 0;
    std::uint32_t cell = 0;
    float weight = 0;
  };

  Torso torso_;
  std::vector<Source> sources_;
  Raster raster_;
  std::vector<Torso::Spread> pixels_;
};

}  // namespace rotorlab
