#pragma once

#include "core/cardiac/teaching/refractory_map.h"

namespace rotorlab {

/// Says what came of each round stimulus. It watches rays that lead away from it, and a ray has conducted if
/// a node near the stimulus fires, and then one farther out.
class StimulusReplies final : public Instrument {
 public:
  StimulusReplies(MeasuredTissue& tissue, const Domain& domain, const Clock& clock,
                  RegionExcitability& excitability)
      : Instrument(tissue, domain, clock), excitability_(&excitability) {}

  /// Call it before the stimulus begins.
  void watch(const StimulusSpot& spot, double duration);
  /// Stops watching, since another kind of stimulus has come, whose waves would be taken for replies.
  void dropWatches();

  void update(const Parameters& parameters) override;
  bool readsArrays() const override { return !rays_.empty(); }
  void record(Tick tick, const Observation& observation, Sample& sample) override;
  void forgetWaves() override;
  void save(Snapshot& snapshot) const override;
  void restore(const Snapshot& snapshot) override;

  /// The recent replies, at their places.
  std::vector<Marker> markers() const;
  /// The last reply as one word, such as "too-weak".
  std::string lastReply() const;

 private:
  enum Reply : std::uint8_t {
    None,
    TooWeak,
    Refractory,
    RelativelyRefractory,
    FullWave,
    BlockedOneWay,
    MetWave
  };

  struct Watch {
    int number = 0;
    StimulusSpot spot;
    double until = 0;  ///< When it is decided at the latest, and afterwards when it was.
    Label region = 0;
    double potential = 0;  ///< These two are those of the middle, before the stimulus.
    double gate = NAN;
    bool hadFront = false;  ///< Another wave's front was there already.
    Reply reply = None;
  };
  struct Ray {
    int watch = 0;
    std::array<std::int32_t, 2> nodes{};  ///< The inner and the outer one.
    std::array<double, 2> potentials{};
    std::array<double, 2> fired{HUGE_VAL, HUGE_VAL};

    bool hasConducted() const { return fired[1] < HUGE_VAL && fired[0] <= fired[1]; }
  };

  static auto watchTable();
  static auto rayTable();
  std::int32_t tissueNodeAt(Point place) const;
  std::vector<Ray> raysFrom(const StimulusSpot& spot) const;
  Reply replyWithoutWave(const Watch& watch) const;
  void decide(Watch& watch);

  RegionExcitability* excitability_;
  double frontWidth_ = 1;
  std::vector<Watch> watches_;
  std::vector<Ray> rays_;
};

}  // namespace rotorlab
