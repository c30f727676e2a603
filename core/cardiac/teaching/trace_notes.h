#pragma once

#include <deque>
#include "core/cardiac/measure/instrument.h"
#include "core/cardiac/teaching/excitability.h"

namespace rotorlab {

/// Keeps the last seconds of the first probe's potential, or else of the centre's, and finds in them what a
/// textbook marks on an action potential.
class TraceNotes final : public Instrument {
 public:
  static constexpr std::size_t millisecondsKept = 2500;

  using Instrument::Instrument;

  void record(Tick tick, const Observation& observation, Sample& sample) override;
  void save(Snapshot& snapshot) const override;
  void restore(const Snapshot& snapshot) override;

  /// Phases 0 to 4 of the last whole action potential, or of the first one as far as it has come.
  std::vector<ChartNotes::Label> phases(const BeatShape& usual) const;
  /// Each is placed from the action potential's own repolarisation, by what a lone cell shows.
  std::vector<ChartNotes::Period> refractoryPeriods(Excitability& cells) const;

 private:
  /// Indices into the potentials. `end` is their number if it has not repolarised yet.
  struct ActionPotential {
    std::size_t upstroke = 0;
    std::size_t end = 0;
  };

  std::vector<ActionPotential> actionPotentials(const BeatShape& usual) const;
  double timeOf(std::size_t sample) const;

  std::deque<float> potentials_;  ///< One for each millisecond.
  bool isOfProbe_ = false;
};

}  // namespace rotorlab
