#pragma once

#include <utility>

#include "core/psystem/division_history.h"
#include "core/psystem/ensemble.h"
#include "core/psystem/psystem_problem.h"

namespace rotorlab::psystem {

/// A run of a PSystemProblem, over any solver. A tick is a step.
class PSystemRun final : public Simulation {
 public:
  PSystemRun(std::shared_ptr<const PSystemProblem> problem, const Parameters& parameters,
             std::unique_ptr<PSystemSolver> solver);

  void sampleStart(Series& series) override { record(series); }
  void advance(Tick ticks, Series& series) override;
  void apply(const Event& event) override;
  void update(const Parameters& parameters) override;
  Snapshot save() override;
  void restore(const Snapshot& snapshot) override;
  bool hasSettled() const override { return hasHalted() && ensemble_.hasHalted(); }
  std::vector<std::string> takeNotices() override { return std::exchange(notices_, {}); }

  // These two are in psystem_outputs.cpp.
  OutputData output(const OutputSpec& spec, std::size_t index) override;
  Statistics statistics() const override;

 private:
  struct Progress {
    Tick tick = 0;
    std::uint32_t steps = 0;
    std::uint32_t answerStep = 0;
    Id picked = none;
    Id witness = none;    ///< The first membrane whose assignment satisfies the formula.
    Count solutions = 0;  ///< How many membranes satisfy it.
  };

  struct TraceRow {
    std::uint32_t step = 0;
    Id membrane = 0;  ///< Its number before the step.
    Id label = 0;
    Application application;
  };

  bool hasHalted() const { return !solver_->census().canStep; }
  void perform(const Inspect& inspect);
  void perform(const AddObjects& add);
  /// Of the last step.
  std::vector<Application> applicationsIn(const RulesUsed& used) const;
  void addToTrace(std::size_t membranesBefore);
  const System& system() const { return problem_->book().system(); }
  void takeStep();
  void findWitness(const Formula& formula);
  void record(Series& series);
  std::string answer() const;

  // These are in psystem_outputs.cpp.
  FieldSample field(Aspect::Of aspect, FieldInfo info);
  Overlay overlay() const;
  std::shared_ptr<const Tree> tree(Aspect::Of aspect);
  Plot plot(const std::string& name);
  Plot objectsPlot() const;
  std::vector<DataTable> tables();
  DataTable configurationTable();
  DataTable traceTable() const;
  std::string outcomeText() const;
  std::string pickedText();
  std::string rulesUsedText();

  std::shared_ptr<const PSystemProblem> problem_;
  std::unique_ptr<PSystemSolver> solver_;
  DivisionHistory divisions_;
  Progress progress_;
  Multiset environment_;
  std::vector<std::array<double, 2>> counts_;  ///< Membranes and objects, step by step.
  Ensemble ensemble_;
  std::vector<Ensemble::Spread> spreads_;  ///< For each step, one for each of the problem's counters.
  std::vector<TraceRow> trace_;
  bool traces_;
  std::size_t largestTable_;
  std::size_t chartsEvery_;
  std::string countedName_ = "all";
  Id counted_ = none;

  double updates_ = 0;
  std::vector<std::string> notices_;
};

}  // namespace rotorlab::psystem
