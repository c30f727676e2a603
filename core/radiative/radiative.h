#pragma once

#include <set>

#include "core/radiative/convergence.h"
#include "core/radiative/iteration.h"
#include "core/radiative/radiative_actions.h"
#include "core/radiative/radiative_problem.h"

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

  // These two are in radiative_outputs.cpp.
  OutputData output(const OutputSpec& spec, std::size_t index) override;
  Statistics statistics() const override;

 private:
  /// Eddington fluxes.
  struct Budget {
    double bottom = 0;
    double top = 0;
    double absorbed = 0;
    double turnover = 0;  ///< The largest flow of energy; the imbalance is relative to it.

    double imbalance() const { return bottom - top - absorbed; }
    double errorShare() const { return turnover > 0 ? std::abs(imbalance()) / turnover : 0; }
  };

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

  const Lattice& lattice() const { return problem_->mediumBuilder().lattice(); }
  void perform(const Body& body);
  void perform(const radiative_action::Erase& erase);
  void perform(radiative_action::Restart /*restart*/) { noteChange(true); }
  void noteChange(bool startsOver);
  void refreshMedium();
  void iterate();
  Budget budgetOf(const Tally& tally) const;
  double lowestIntensity() const;
  std::string shortfall() const;
  void tellCaveats();

  // These are in radiative_outputs.cpp.
  FieldInfo withPresentRange(Shown shown, FieldInfo info) const;
  Overlay overlay() const;
  std::shared_ptr<const Solid> solid();
  Plot plot(std::size_t index);
  std::vector<DataTable> tables();
  std::optional<Cubes> cubes();
  std::vector<double> opticalDepths() const;
  Plot profile() const;
  Raster image();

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
  double updates_ = 0;
  std::vector<std::string> notices_;
  std::set<std::string> toldOf_;  ///< The subjects of the caveats that hold, and have been told.
};

}  // namespace rotorlab
