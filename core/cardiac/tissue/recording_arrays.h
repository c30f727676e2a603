#pragma once

#include "core/cardiac/cell/cell_variables.h"
#include "core/cardiac/measure/recorder.h"
#include "core/cardiac/stepping/tissue_solver.h"

namespace rotorlab {

/// The probes and electrodes of a RecordingPlan.
class RecordingArrays final : public Instrument {
 public:
  using NodeReader = std::function<TissueSolver::NodeValues(const std::vector<std::size_t>& nodes)>;

  /// All of these must outlive it.
  RecordingArrays(MeasuredTissue& tissue, const TissueSetup& setup, const Clock& clock, Recorder& recorder,
                  const std::map<Label, std::vector<double>>& constants, NodeReader readNodes)
      : Instrument(tissue, *setup.domain, clock),
        setup_(&setup),
        recorder_(&recorder),
        constants_(&constants),
        readNodes_(std::move(readNodes)) {}

  /// Paint may move a probe, and changes the weights of an electrode.
  void noteNewCoupling() { placesAreStale_ = true; }

  void update(const Parameters& /*parameters*/) override { readers_.clear(); }
  bool readsArrays() const override { return !plan().columns.empty(); }
  void record(Tick tick, const Observation& observation, Sample& sample) override;
  void drawInto(Overlay& overlay) const override;
  void addTables(std::vector<DataTable>& tables) override;
  void save(Snapshot& /*snapshot*/) const override {}
  void restore(const Snapshot& /*snapshot*/) override {}

 private:
  const RecordingPlan& plan() const { return setup_->recording; }
  void place();
  /// Null if the node has another cell model than the main one.
  VariableReader* readerAt(std::size_t node);
  void recordProbes(std::vector<double>& values);

  const TissueSetup* setup_;
  Recorder* recorder_;
  const std::map<Label, std::vector<double>>* constants_;
  NodeReader readNodes_;
  bool placesAreStale_ = true;
  std::vector<std::size_t> nodes_;                 ///< One for each probe.
  std::map<std::size_t, VariableReader> readers_;  ///< By node, since constants may vary in space.
};

}  // namespace rotorlab
