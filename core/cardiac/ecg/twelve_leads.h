#pragma once

#include "core/cardiac/ecg/ecg_reading.h"
#include "core/cardiac/ecg/lead_fields.h"
#include "core/cardiac/measure/instrument.h"
#include "core/cardiac/measure/recorder.h"

namespace rotorlab {

/// The standard ECG of a heart in a torso.
class TwelveLeads final : public Instrument {
 public:
  static std::vector<ColumnInfo> columns();
  /// The ECG's paper, and the map of the body's surface.
  static std::array<PlotOutput, 2> plots();

  /// `body` must outlive it.
  TwelveLeads(MeasuredTissue& tissue, const Domain& domain, const Clock& clock, Recorder& recorder,
              const Body& body)
      : Instrument(tissue, domain, clock), recorder_(&recorder), body_(&body), electrodes_(body.electrodes) {}

  void moveElectrode(std::size_t electrode, Point place);
  Plot paper() const;
  /// Empty unless ecg.map is on.
  Plot bodySurface();

  void update(const Parameters& parameters) override { mapsSkin_ = parameters.text("ecg.map") == "on"; }
  bool readsArrays() const override { return true; }
  void record(Tick tick, const Observation& observation, Sample& sample) override;
  /// For the summary.
  Results results() const;
  void save(Snapshot& snapshot) const override;
  void restore(const Snapshot& snapshot) override;

 private:
  Recorder* recorder_;
  const Body* body_;
  ElectrodePlaces electrodes_;
  LeadFields fields_;
  std::shared_ptr<const RegionMap> weighed_;  ///< The regions for which the recorder has the weights,
  std::shared_ptr<const RegionMap> mapped_;   ///< and for which the map was made.
  std::optional<BodySurfaceMap> map_;
  bool mapsSkin_ = false;
  std::vector<EightLeads> recent_;  ///< One for each ms, up to now.
};

}  // namespace rotorlab
