#pragma once

#include "core/cardiac/bench/bench_schedule.h"
#include "core/cardiac/bench/biomarkers.h"
#include "core/cardiac/cell/cell_variables.h"

namespace rotorlab {

/// A running single cell.
///
/// CVODE's history cannot be saved. So the solver starts afresh at each event and every 50 ms, and a snapshot
/// holds the state of the last such restart. Solving again from there gives the same bits.
class CellBench final : public Simulation {
 public:
  CellBench(std::shared_ptr<const BenchProblem> problem, const Parameters& parameters);

  void sampleStart(Series& series) override;
  void advance(Tick ticks, Series& series) override;
  void apply(const Event& event) override;
  void update(const Parameters& parameters) override;
  Snapshot save() override;
  void restore(const Snapshot& snapshot) override;
  OutputData output(const OutputSpec& spec, std::size_t index) override;
  Statistics statistics() const override;
  std::vector<std::string> takeNotices() override { return std::exchange(notices_, {}); }

 private:
  const CellModel& model() const { return problem_->model(); }
  const Clock& clock() const { return problem_->description().clock; }
  double now() const { return clock().timeAt(tick_); }

  void restartFrom(std::vector<double> state);
  /// `biomarkers` may be null.
  void stepTick(Biomarkers* biomarkers);
  void beginBeat();
  Biomarkers::Sample sample();
  void addRow(Series& series);
  std::string textOfBiomarkers() const;

  std::shared_ptr<const BenchProblem> problem_;
  std::optional<std::size_t> calcium_;
  std::vector<double> constants_;
  std::unique_ptr<AdaptiveCell> cell_;
  VariableReader variables_;
  BenchSchedule schedule_;
  Biomarkers biomarkers_;
  Tick tick_ = 0;
  Tick restartTick_ = 0;
  std::vector<double> restartState_;
  AdaptiveCell::Drive drive_;
  bool hasToldOfRescue_ = false;
  bool hasToldOfEarlyStimulus_ = false;
  std::vector<std::string> notices_;
};

}  // namespace rotorlab
