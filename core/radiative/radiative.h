#pragma once

#include <set>

#include "core/radiative/convergence.h"
#include "core/radiative/energy_budget.h"
#include "core/radiative/exact/exact_answer.h"
#include "core/radiative/observer.h"
#include "core/radiative/radiative_actions.h"
#include "core/radiative/radiative_problem.h"
#include "core/radiative/solver/iteration.h"

namespace rotorlab {

/// A run of a RadiativeProblem, over any solver. A tick is an iteration.
class Radiative final : public Simulation {
 public:
  Radiative(std::shared_ptr<const RadiativeProblem> problem, Parameters parameters,
            std::unique_ptr<TransferSolver> solver);

  void sampleStart(Series& series) override { series.addRow({0}); }
  void advance(Tick ticks, Series& series) override;
  void apply(const Event& event) override;
  void update(const Parameters& parameters) override;
  Snapshot save() override;
  void restore(const Snapshot& snapshot) override;
  bool hasSettled() const override { return progress_.hasConverged; }

  std::vector<std::string> takeNotices() override;

  /// See Problem::upgradeSnapshot.
  static Snapshot upgraded(Snapshot formatOne);

  // These three are in radiative_outputs.cpp.
  void planResults(const Agenda& agenda) override;
  OutputData output(const OutputSpec& spec, std::size_t index) override;
  Statistics statistics() const override;

 private:
  struct Progress {
    Tick tick = 0;
    double iterations = 0;
    double change = HUGE_VAL;
    Budget budget;
    bool hasConverged = false;
    bool startsOver = true;  ///< The next iteration starts from S = B.
  };

  /// What the outputs need to know of a plane of the medium.
  struct Layer {
    double extinction = 0;
    double thermal = 0;
  };

  const MediumBuilder& builder() const { return problem_->mediumBuilder(); }
  const Lattice& lattice() const { return builder().lattice(); }
  void perform(const Body& body);
  void perform(const radiative_action::Erase& erase);
  void perform(radiative_action::Restart /*restart*/) { noteChange(true); }
  void noteChange(bool startsOver);
  void refreshMedium();
  void iterate();
  double lowestIntensity() const;
  std::string shortfall() const;
  void tellCaveats();

  // These are in radiative_outputs.cpp.
  FieldInfo withPresentRange(Shown shown, FieldInfo info) const;
  Overlay overlay() const;
  std::shared_ptr<const Solid> solid();
  std::vector<DataTable> tables();
  std::optional<Cubes> cubes();
  std::vector<double> opticalDepths() const;
  DataTable emergentTable(Observer& observer) const;

  // These are in radiative_plots.cpp.
  Plot plot(const std::string& name);
  Plot profile();
  Plot radialProfile();
  Plot image();
  Plot spectrum();
  Plot limbDarkening();
  Observer observer() { return {builder(), *medium_, *solver_, parameters_}; }
  /// Null if there is none.
  const ExactAnswer* exactAnswer();

  std::shared_ptr<const RadiativeProblem> problem_;
  Parameters parameters_;
  std::unique_ptr<TransferSolver> solver_;
  std::vector<Body> bodies_;
  Iteration iteration_;
  Convergence convergence_;
  Progress progress_;
  std::vector<PlaneTally> planes_;
  std::shared_ptr<const Medium> medium_;  ///< Null after a change, until it is needed.
  std::vector<Layer> layers_;
  std::array<double, 2> extinctionRange_{};
  std::shared_ptr<const Solid> solid_;
  std::optional<std::optional<ExactAnswer>> exact_;  ///< Empty until it is needed.
  std::map<std::string, Plot> plots_;  ///< Those that have been made since the last change, by name.
  bool plansLimb_ = false;
  double updates_ = 0;
  std::vector<std::string> notices_;
  std::set<std::string> toldOf_;  ///< The subjects of the caveats that hold, and have been told.
};

}  // namespace rotorlab
