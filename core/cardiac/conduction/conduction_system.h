#pragma once

#include <span>

#include "core/cardiac/anatomy/selection.h"
#include "core/cardiac/conduction/network.h"
#include "core/simulation/snapshot.h"

namespace rotorlab {

/// Impulses running through a ConductionNetwork.
///
/// Its stations have no currents. One fires when an impulse reaches it, unless it is still refractory, and
/// passes the impulse along its other fibres. A junction works in the same way in both directions: it
/// stimulates the muscle if that has recovered, and it fires when the muscle does. The network thus costs the
/// solver no stability, and works with any cell model and spacing.
class ConductionSystem {
 public:
  /// Of the current that a junction gives, in mV/ms, and the potential at which it stops.
  static constexpr double strength = 80;
  static constexpr double ceiling = 0;

  /// Declares the live parameters. An accessory pathway needs atria.
  static void declare(ParameterReader& reader, bool hasAtria);

  explicit ConductionSystem(std::shared_ptr<const ConductionNetwork> network);

  void update(const Parameters& parameters);
  /// Forgets all impulses. The sinus node fires soon after.
  void restart(double time);
  void setCut(const Selection::Space& where, bool isCut);

  /// The nodes whose potentials sense() takes.
  std::vector<std::int32_t> sensedNodes() const;
  void sense(double time, std::span<const double> potentials);
  /// Follows the impulses through a tick, and returns the nodes that are stimulated during it.
  std::vector<std::int32_t> advance(double from, double until);

  /// For the wires of the scenery.
  std::vector<float> glowAt(double time) const;

  void save(Snapshot& snapshot) const;
  void restore(const Snapshot& snapshot);

 private:
  /// In place of a fibre, as the way by which an impulse came.
  static constexpr std::int32_t fromMuscle = -1;
  static constexpr std::int32_t byItself = -2;
  static constexpr double longAgo = -1e6;

  struct Impulse {
    double time = 0;
    std::size_t station = 0;
    std::int32_t way = byItself;

    auto operator<=>(const Impulse&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm.
  };
  struct StationState {
    double fired = longAgo;
    double recovered = longAgo;
  };
  struct JunctionState {
    double potential = 0;   ///< Of the muscle, at the last tick.
    double due = HUGE_VAL;  ///< When it is to stimulate.
    double stimulatesUntil = longAgo;
  };

  bool conducts(std::size_t fibre) const;
  void send(const Impulse& impulse);
  /// The next firing of the sinus node or of the escape pacemaker, or the next arrival.
  Impulse nextImpulse(double from) const;
  void fire(const Impulse& impulse);
  /// Empty if the node blocks.
  std::optional<double> crossAvNode(double time);

  std::shared_ptr<const ConductionNetwork> network_;
  std::vector<std::vector<std::size_t>> fibresAt_;

  double sinusCycle_ = 0;
  double escapeCycle_ = 0;
  double avDelay_ = 0;
  double avRefractory_ = 0;
  double purkinjeSpeed_ = 1;
  std::vector<ConductionNetwork::Tract> blocked_;

  std::vector<Impulse> impulses_;  ///< A heap, with the earliest first.
  std::vector<StationState> stations_;
  std::vector<JunctionState> junctions_;
  std::vector<std::uint8_t> isCut_;
  double started_ = 0;
  double avLeft_ = longAgo;  ///< When the last impulse left the AV node, or died in it.
  double avFailures_ = 0;    ///< How many have died in it since one got through.
};

}  // namespace rotorlab
