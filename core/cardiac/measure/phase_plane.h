#pragma once

#include <deque>

#include "core/cardiac/measure/probes.h"

namespace rotorlab {

/// One of a cell's states against its potential, over the last second.
class PhasePlane final : public Instrument {
 public:
  /// `states` are the cell's states after the potential.
  static void declare(ParameterReader& reader, const std::vector<FieldInfo>& states);

  PhasePlane(MeasuredTissue& tissue, const Domain& domain, const Clock& clock, const Probes& probes,
             std::vector<FieldInfo> states)
      : Instrument(tissue, domain, clock), probes_(&probes), states_(std::move(states)) {}

  Plot plot() const;

  void update(const Parameters& parameters) override;
  bool readsArrays() const override { return chosen_ < states_.size(); }
  void record(Tick tick, const Observation& observation, Sample& sample) override;
  void planResults(const Agenda& agenda) override;
  void addTables(std::vector<DataTable>& tables) override;
  void save(Snapshot& snapshot) const override;
  void restore(const Snapshot& snapshot) override;

 private:
  /// Past the last state if the key is "off".
  std::size_t indexOf(const std::string& key) const;

  const Probes* probes_;
  std::vector<FieldInfo> states_;
  std::vector<std::size_t> planned_;  ///< Every state that the scenario ever chooses, the last one first.
  std::size_t chosen_ = 0;            ///< Past the last state if it is off.
  std::deque<std::array<double, 2>> points_;
};

}  // namespace rotorlab
