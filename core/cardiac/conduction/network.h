#pragma once

#include "core/cardiac/anatomy/domain.h"

namespace rotorlab {

/// The heart's conduction system, as points that fire and the fibres between them.
struct ConductionNetwork {
  enum class Tract : std::uint8_t {
    Atrial,
    AvNode,
    His,
    LeftBundle,
    RightBundle,
    Purkinje,
    LeftAccessory,
    RightAccessory,
    Unseen  ///< From the sinus node to the AV node, in a heart without atria.
  };

  struct Station {
    Point place;
    double refractory = 0;  ///< In ms, after a long rest.
    int junction = -1;
  };

  struct Fibre {
    std::array<std::size_t, 2> ends{};
    Tract tract = Tract::Purkinje;
    double transit = 0;  ///< In ms. That of a Purkinje fibre is for a speed of 1 m/s.
  };

  /// Where a station meets the muscle.
  struct Junction {
    std::size_t station = 0;
    std::int32_t sensed = 0;          ///< The node that tells it what the muscle does,
    std::vector<std::int32_t> nodes;  ///< and those that it stimulates.
  };

  std::vector<Station> stations;
  std::vector<Fibre> fibres;
  std::vector<Junction> junctions;
  std::size_t sinusNode = 0;
  std::size_t avEntry = 0;  ///< The atrial end of the AV node,
  std::size_t avExit = 0;   ///< and the start of the bundle of His.

  std::size_t addStation(Point place, double refractory) {
    stations.push_back({place, refractory});
    return stations.size() - 1;
  }
};

/// Lays the conduction system on a domain that has ventricles, and adds its wires and the names of the
/// heart's parts to the domain's scenery. There is a wire for each fibre, and then one for the sinus node.
/// Throws InputError, naming `origin`, if a ventricle has no endocardium.
ConductionNetwork growConductionNetwork(Domain& domain, const VentricleFrame& frame,
                                        const std::string& origin);

}  // namespace rotorlab
