#pragma once

#include "core/cardiac/teaching/current_meter.h"
#include "core/cardiac/teaching/stimulus_replies.h"
#include "core/cardiac/teaching/trace_notes.h"

namespace rotorlab {

/// The instruments that explain a tissue to a learner, and the aids that are made from them.
class TeachingAids {
 public:
  /// Adds the aids and the columns of the currents.
  static void describe(Description& description, const TissueSetup& setup);

  /// All of these must outlive it. `constants` are the present ones of each region.
  TeachingAids(MeasuredTissue& tissue, const TissueSetup& setup, const Clock& clock, const Probes& probes,
               const std::map<Label, std::vector<double>>& constants);
  TeachingAids(const TeachingAids&) = delete;
  TeachingAids& operator=(const TeachingAids&) = delete;
  ~TeachingAids() = default;

  std::array<Instrument*, 3> instruments() { return {&replies_, &trace_, &currents_}; }
  StimulusReplies& replies() { return replies_; }

  /// What the aids need to know of the tissue besides what instruments may see.
  struct Situation {
    bool hasRotor = false;
    std::vector<double> stimulusTimes;  ///< The recent ones.
    double diffusion = 0;
  };
  Aid make(const std::string& key, const Situation& situation);

 private:
  Excitability* cellsOfTrace();
  Aid hint(double diffusion);

  MeasuredTissue* tissue_;
  const Probes* probes_;
  RegionExcitability excitability_;
  StimulusReplies replies_;
  TraceNotes trace_;
  CurrentMeter currents_;
};

namespace tissue_aid {
inline constexpr const char* refractory = "refractory";
inline constexpr const char* hint = "hint";
inline constexpr const char* replies = "replies";
inline constexpr const char* centre = "centre_trace";
inline constexpr const char* threshold = "threshold";
inline constexpr const char* stimuli = "stimuli";
inline constexpr const char* phases = "phases";
inline constexpr const char* periods = "refractory_periods";
}  // namespace tissue_aid

}  // namespace rotorlab
