#pragma once

#include "core/cardiac/conduction/conduction_system.h"
#include "core/cardiac/ecg/twelve_leads.h"
#include "core/cardiac/measure/instruments.h"
#include "core/cardiac/teaching/teaching_aids.h"
#include "core/cardiac/tissue/lone_cells.h"
#include "core/cardiac/tissue/recording_arrays.h"
#include "core/cardiac/tissue/speed_error.h"
#include "core/cardiac/tissue/spiral_watch.h"
#include "core/cardiac/tissue/stimuli.h"
#include "core/cardiac/tissue/tissue_problem.h"

namespace rotorlab {

/// A running tissue of any shape. It turns parameters and events into calls of a solver, and hands what the
/// solver observes to the instruments.
///
/// Paint that gives a node another cell reaches the solver when the next tick begins. A stroke is thus one
/// rebuild, and the result does not depend on when frames were taken.
class Tissue final : public Simulation, private MeasuredTissue {
 public:
  Tissue(std::shared_ptr<const TissueProblem> problem, const Parameters& parameters, SolverFactory makeSolver,
         std::unique_ptr<Recorder> recorder);

  void sampleStart(Series& series) override;
  void advance(Tick ticks, Series& series) override;
  void apply(const Event& event) override;
  void update(const Parameters& parameters) override;
  Snapshot save() override { return snapshot(false); }
  Snapshot saveForGoingBack() override { return snapshot(true); }
  void restore(const Snapshot& snapshot) override;
  OutputData output(const OutputSpec& spec, std::size_t index) override;
  void planResults(const Agenda& agenda) override;
  std::vector<std::string> idleColumns(const Agenda& agenda) const override;
  Statistics statistics() const override;
  std::vector<std::string> takeNotices() override;

 private:
  const Coupling& coupling() const override { return coupling_; }
  double now() const override { return clock().timeAt(tick_); }
  LoneCells loneCells() override { return loneCells_.of(setup(), regions(), settings_.constants); }
  std::vector<float> conductedActivations() override;
  std::shared_ptr<const Field> array(std::size_t index) override { return solver_->field(index); }
  std::shared_ptr<const Field> filamentSegments() override { return solver_->interior().segments; }
  void notify(std::string notice) override { notices_.push_back(std::move(notice)); }

  const TissueSetup& setup() const { return *problem_->setup(); }
  const Domain& domain() const { return problem_->domain(); }
  const Clock& clock() const { return problem_->description().clock; }
  const RegionMap& regions() const { return *coupling_.regions(); }
  std::size_t arrayCount() const { return tissue_array::ofCellState(setup().mostStates()); }

  void takeParameters(const Parameters& parameters);
  std::shared_ptr<const RegionMap> regionsWith(std::vector<Label> labels) const;
  const std::shared_ptr<const RegionMap>& painted();
  void paint(const Selection& where, std::optional<Label> value);
  void stimulate(const tissue_action::Stimulate& stimulus, double time);
  void erase(const tissue_action::Erase& brush);
  void putToRest();
  void unblock();
  /// Gives the solver the paint and the sliders that it has not seen yet, and keeps the states.
  void recouple();
  /// The same for a given coupling, but the solver's arrays may be lost.
  void couple(Coupling coupling);
  void watchSpeedError();
  void sendSampledNodes();
  void stepThrough(Tick tick);
  /// What the conduction system gives the muscle during a tick, if anything.
  std::optional<Injection> injectionOfJunctions(Tick tick);
  void record(const Observation& observation, Series& series);

  // This is in tissue_snapshot.cpp.
  Snapshot snapshot(bool mayHold);

  // These are in tissue_outputs.cpp.
  GridField gridField(const FieldInfo& info, const field_source::Any& source);
  std::shared_ptr<const Field> fieldOfNodes(const std::function<double(std::size_t node)>& valueAt);
  std::shared_ptr<const Field> fieldOfShape(const FieldInfo& info, const field_source::OfShape& source);
  std::shared_ptr<const Solid> solid();
  Interior interior();
  Plot plot(std::size_t index);
  Results slowResults();
  std::vector<MeshArrays> filesOnMesh();

  std::shared_ptr<const TissueProblem> problem_;
  SolverFactory makeSolver_;
  std::unique_ptr<TissueSolver> solver_;
  TissueSettings settings_;
  int stepsPerTick_ = 0;

  std::vector<Label> labels_;  ///< The domain's, with the user's paint.
  std::vector<std::int32_t> blocked_;
  Coupling::Rules rules_;
  std::shared_ptr<const RegionMap>
      painted_;                         ///< Of labels_ and blocked_; null until it is needed after a change.
  Coupling coupling_;                   ///< As the solver has it.
  std::shared_ptr<const Solid> solid_;  ///< These three are for drawing, and go with painted_.
  std::optional<std::vector<Trail>> outlines_;
  std::pair<std::string, std::shared_ptr<const Field>>
      fixedField_;  ///< The last of the shape's own that was shown, by its key.

  Stimuli stimuli_;
  LoneCellSurvey loneCells_;
  Instruments instruments_;
  TeachingAids teaching_;   ///< Its instruments are among instruments_.all.
  RecordingArrays arrays_;  ///< It is among them too.
  bool hasClicksOnAgenda_ = false;
  std::optional<TwelveLeads> twelveLeads_;  ///< It is among instruments_.all.
  std::optional<ConductionSystem> conduction_;
  std::size_t firstSensed_ = 0;  ///< Where its nodes begin among the sampled ones.
  bool sampledNodesAreStale_ = true;
  Tick tick_ = 0;
  double updates_ = 0;
  bool toldOfNoFront_ = false;
  std::vector<std::string> notices_;

  Parameters parameters_;
  SpeedError speedError_;
  SpiralWatch spiralWatch_{*this, setup(), clock()};
  bool speedErrorIsStale_ = false;
  Tick nextSpeedEstimate_ = 0;
};

/// The dataset of a snapshot that holds one of tissue_array.
std::string datasetOfArray(const TissueSetup& setup, std::size_t array);

}  // namespace rotorlab
