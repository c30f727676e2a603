#pragma once

#include "core/cardiac/measure/probes.h"
#include "core/cardiac/stepping/tissue_setup.h"

namespace rotorlab {

/// Reads the main ionic currents at the first probe, or else at the centre, from the states that the solver
/// has there. A current is what the rate of the potential gains if that current is blocked, so it is in µA/µF
/// in any model, and outward is positive.
class CurrentMeter final : public Instrument {
 public:
  static constexpr const char* key = "measure.currents";

  static void declare(ParameterReader& reader);
  /// The constants that are the factors on the measured currents: those that textbooks name, or failing that
  /// any.
  static std::vector<std::size_t> measuredCurrentsOf(const CellModel& model);
  static std::vector<ColumnInfo> columnsOf(const CellModel& model);

  /// All of these must outlive it.
  CurrentMeter(MeasuredTissue& tissue, const TissueSetup& setup, const Clock& clock, const Probes& probes,
               const std::map<Label, std::vector<double>>& constants)
      : Instrument(tissue, *setup.domain, clock), setup_(&setup), probes_(&probes), constants_(&constants) {}

  void update(const Parameters& parameters) override;
  bool readsArrays() const override { return isOn_; }
  void record(Tick tick, const Observation& observation, Sample& sample) override;
  void save(Snapshot& /*snapshot*/) const override {}
  void restore(const Snapshot& /*snapshot*/) override {}

 private:
  void prepareFor(std::size_t node, Label region);

  const TissueSetup* setup_;
  const Probes* probes_;
  const std::map<Label, std::vector<double>>* constants_;
  bool isOn_ = false;
  /// The rate of the potential with each current blocked in turn, and then with none.
  std::vector<Evaluator> rates_;
  std::pair<std::size_t, Label> preparedFor_;
};

}  // namespace rotorlab
