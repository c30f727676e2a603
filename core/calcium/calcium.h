#pragma once

#include "core/calcium/calcium_actions.h"
#include "core/calcium/calcium_problem.h"
#include "core/calcium/clamp.h"
#include "core/calcium/scan/line_scan.h"
#include "core/simulation/packed_fields.h"

namespace rotorlab {

/// A run of a CalciumProblem: its clamp, sparks, probes and line scan, over any solver.
class Calcium final : public Simulation, public PackedFields {
 public:
  Calcium(std::shared_ptr<const CalciumProblem> problem, const Parameters& parameters,
          std::unique_ptr<CalciumSolver> solver);

  void sampleStart(Series& series) override { record(series); }
  void advance(Tick ticks, Series& series) override;
  void apply(const Event& event) override;
  void update(const Parameters& parameters) override;
  Snapshot save() override;
  void restore(const Snapshot& snapshot) override;
  OutputData output(const OutputSpec& spec, std::size_t index) override;
  std::vector<std::string> idleColumns(const Agenda& agenda) const override;
  Statistics statistics() const override;
  std::vector<std::string> takeNotices() override;
  Packing packingOf(std::size_t index) const override;

  /// See Problem::upgradeSnapshot.
  static Snapshot upgraded(Snapshot formatOne);

 private:
  /// A spark that is still releasing calcium.
  struct Spark {
    Point place;
    double rate = 0;  ///< In µM·µm³/ms.
    double end = 0;
  };

  /// The single numbers that a snapshot holds.
  struct Progress {
    Tick tick = 0;
    double pressed = -HUGE_VAL;  ///< When the Pulse button was last pressed.
    std::size_t probesPlaced = 0;

    double peakMean = 0;
    double imbalance = 0;
  };

  const Discretisation& nodes() const { return *problem_->nodes(); }
  const Clock& clock() const { return problem_->description().clock; }
  double now() const { return clock().timeAt(progress_.tick); }
  std::size_t probesInUse() const { return std::min(progress_.probesPlaced, calciumProbeCount); }
  void perform(const calcium_action::Spark& spark);
  void perform(const calcium_action::Probe& probe);
  void perform(const calcium_action::Scan& scan);
  void perform(calcium_action::ClearProbes /*clear*/) { progress_.probesPlaced = 0; }
  void perform(calcium_action::Pulse /*pulse*/);
  std::size_t blendOfScan(std::size_t point) const { return probesInUse() + 2 * point; }
  void addProbe(Point place);
  void noteIfOutsideCytosol(const std::string& what, Point place);
  Overlay overlay() const;
  std::shared_ptr<const Solid> solid();
  void sendSparks();
  void sendSampledNodes();
  void stepThrough(double from, double to);
  void record(Series& series);
  [[noreturn]] void failOnNegative();

  std::shared_ptr<const CalciumProblem> problem_;
  std::unique_ptr<CalciumSolver> solver_;
  Parameters parameters_;
  Chemistry chemistry_;
  Membranes membranes_;
  Clamp clamp_;
  int stepsPerTick_ = 0;
  Progress progress_;
  std::array<Point, calciumProbeCount> probes_{};
  std::vector<Spark> sparks_;
  LineScan scan_;
  std::vector<std::int32_t> onMembrane_;
  /// A blend for each probe, and then two for each point of the scan: the point itself, and what the
  /// microscope sees there. The solver samples their nodes after those on the membrane.
  Sampler sampler_;
  std::shared_ptr<const Solid> solid_;
  std::vector<Marker> names_;
  std::size_t nodeCount_;
  double steps_ = 0;
  std::vector<std::string> notices_;
};

}  // namespace rotorlab
