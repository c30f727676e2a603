#pragma once

#include <utility>

#include "core/calcium/scan/line_scan.h"
#include "core/calcium/scan/microscope.h"
#include "core/calcium/whole_cell/wave_timer.h"
#include "core/calcium/whole_cell/whole_cell_problem.h"

namespace rotorlab {

/// A run of a WholeCellProblem, over any solver.
class WholeCell final : public Simulation {
 public:
  WholeCell(std::shared_ptr<const WholeCellProblem> problem, Parameters parameters,
            std::unique_ptr<ReleaseSolver> solver);

  void sampleStart(Series& series) override { record(series); }
  void advance(Tick ticks, Series& series) override;
  void apply(const Event& event) override;
  void update(const Parameters& parameters) override;
  std::vector<std::string> takeNotices() override { return std::exchange(notices_, {}); }

  // These four are in whole_cell_outputs.cpp.
  Snapshot save() override;
  void restore(const Snapshot& snapshot) override;
  OutputData output(const OutputSpec& spec, std::size_t index) override;
  Statistics statistics() const override;

 private:
  struct Progress {
    Tick tick = 0;
    std::size_t probe = 0;  ///< A unit.
    double peakMean = 0;
  };

  const UnitLattice& lattice() const { return problem_->lattice(); }
  const Clock& clock() const { return problem_->description().clock; }
  double now() const { return clock().timeAt(progress_.tick); }
  std::array<double, unit_array::count> restingUnit() const {
    return model_.unitAt(parameters_.number("calcium.rest"), parameters_.number("sr.load"));
  }
  double restingDye() const {
    return model_.spaceBuffers[unit_array::Dye - 1].boundAt(parameters_.number("calcium.rest"));
  }
  std::size_t unitNearest(Point place) const;

  void perform(const whole_cell_action::Spark& spark);
  void perform(const whole_cell_action::Wave& wave);
  void perform(const whole_cell_action::WaveFromEnd& wave);
  void perform(const whole_cell_action::Cut& cut);
  void perform(const whole_cell_action::Probe& probe);
  void perform(const whole_cell_action::Scan& scan);
  void openReceptors(const std::vector<std::size_t>& units, double count);
  void startWaveIn(const std::vector<std::size_t>& units, double receptors);
  void scaleLoad(double factor);
  void sendSampledPlaces();
  void record(Series& series);

  // These are in whole_cell_outputs.cpp.
  GridField scene(const GridOutput& output, std::size_t index);
  Cubes cubes();

  std::shared_ptr<const WholeCellProblem> problem_;
  Parameters parameters_;
  ReleaseModel model_;
  std::unique_ptr<ReleaseSolver> solver_;
  int stepsPerTick_ = 0;
  Progress progress_;
  LineScan scan_;
  Sampler sampler_;  ///< The probe's values, and then free calcium and the dye for each point of the scan.
  WaveTimer waveTimer_;
  std::shared_ptr<const Solid> solid_;
  std::vector<std::string> notices_;
};

}  // namespace rotorlab
