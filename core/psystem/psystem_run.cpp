#include "core/psystem/psystem_run.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "core/simulation/record_table.h"
#include "core/support/text.h"

namespace rotorlab::psystem {
namespace {

auto progressTable() {
  return recordTable<std::uint64_t>(
      "progress", {"tick", "steps", "answer_step", "picked", "witness", "solutions"}, [](auto& row) {
        return std::tie(row.tick, row.steps, row.answerStep, row.picked, row.witness, row.solutions);
      });
}

auto countTable() {
  return recordTable("counts", {"membranes", "objects"}, [](auto& row) { return std::tie(row[0], row[1]); });
}

auto spreadTable() {
  return recordTable("spreads", {"mean", "sd"}, [](auto& row) { return std::tie(row.mean, row.deviation); });
}

auto savedTrace() {
  return recordTable<std::uint64_t>("trace", {"step", "membrane", "label", "rule", "times"}, [](auto& row) {
    return std::tie(row.step, row.membrane, row.label, row.application.rule, row.application.times);
  });
}

/// The run itself counts exactly, but its outputs are floating-point numbers.
void noteLargeCounts(double before, Count objects, std::uint32_t step, std::vector<std::string>& notices) {
  constexpr Count lastExact = Count{1} << 53;
  constexpr Count most = std::numeric_limits<Count>::max();
  if (objects == most && before < static_cast<double>(most)) {
    notices.push_back(
        fmt::format("After step {}, the objects of all membranes together pass 2^64. The column "
                    "'objects' and the result 'copies' stay at that limit; the run is still exact.",
                    step));
  } else if (objects > lastExact && before <= static_cast<double>(lastExact)) {
    notices.push_back(
        fmt::format("After step {}, there are more than 2^53 objects, so the column 'objects' and the "
                    "result 'copies' are rounded to 16 digits. The run is still exact.",
                    step));
  }
}

}  // namespace

PSystemRun::PSystemRun(std::shared_ptr<const PSystemProblem> problem, const Parameters& parameters,
                       std::unique_ptr<PSystemSolver> solver)
    : problem_(std::move(problem)),
      solver_(std::move(solver)),
      divisions_(system()),
      ensemble_(problem_->setupOnHost(), problem_->runs()),
      traces_(parameters.text("output.trace") == "on"),
      largestTable_(static_cast<std::size_t>(parameters.number("limits.table"))),
      chartsEvery_(static_cast<std::size_t>(parameters.number("measure.every"))),
      notices_(system().warnings) {
  solver_->load(system().start, 0);
  update(parameters);
}

void PSystemRun::update(const Parameters& parameters) {
  std::string name = parameters.text("show.object");
  std::erase(name, ' ');
  if (std::exchange(countedName_, name) == name) return;
  counted_ = system().objectNamed(name);
  if (counted_ == none && lowerCase(name) != "all" && !name.empty())
    notices_.push_back(fmt::format("The system has no object '{}', so all are counted. {}", name,
                                   suggestion(name, system().objects)));
}

void PSystemRun::apply(const Event& event) {
  std::visit([this](const auto& action) { perform(action); }, event.as<Action>());
}

void PSystemRun::perform(const AddObjects& add) {
  std::string name = add.object;
  std::erase(name, ' ');
  const Id object = system().objectNamed(name);
  if (object == none || add.membrane >= solver_->census().membranes) {
    notices_.push_back(object == none ? fmt::format("The system has no object '{}' to add. {}", name,
                                                    suggestion(name, system().objects))
                                      : fmt::format("There is no membrane {} to add {} to after step {}.",
                                                    add.membrane, name, progress_.steps));
    return;
  }
  const auto change = [&](Configuration& configuration) {
    if (add.membrane >= configuration.size() || (add.membrane == 0 && system().isUnlimited(object))) return;
    Multiset& stocks = configuration[add.membrane].contents;
    const Count had = countIn(stocks, object);
    const auto amount = static_cast<Count>(std::abs(add.count));
    std::erase(stocks, Stock{object, had});
    stocks.push_back({object, add.count < 0 ? had - std::min(had, amount) : had + std::min(~had, amount)});
    tidy(stocks);
  };
  Configuration configuration = solver_->configuration();
  change(configuration);
  solver_->load(configuration, progress_.steps);
  ensemble_.edit(change);
}

void PSystemRun::perform(const Inspect& inspect) {
  const std::size_t wanted = inspect.membrane;
  progress_.picked = wanted < solver_->census().membranes ? static_cast<Id>(wanted) : none;
  if (progress_.picked == none) {
    notices_.push_back(
        fmt::format("There is no membrane {} to inspect after step {}: they are numbered from 0 to {}.",
                    wanted, progress_.steps, solver_->census().membranes - 1));
  }
}

void PSystemRun::advance(Tick ticks, Series& series) {
  for (Tick done = 0; done < ticks; ++done) {
    ensemble_.step();
    if (!hasHalted()) takeStep();
    ++progress_.tick;
    record(series);
  }
}

void PSystemRun::takeStep() {
  const Census census = solver_->census();
  StepReport report = solver_->step();
  updates_ += static_cast<double>(census.stocks);
  divisions_.note(++progress_.steps, std::move(report.descents));
  if (progress_.picked != none && divisions_.changedAt(progress_.steps))
    progress_.picked = divisions_.heirOf(progress_.picked);
  if (traces_) addToTrace(census.membranes);
  // A tissue's environment is the membrane round its cells.
  if (const bool isMembrane = isTissue(system().model); isMembrane || !report.emitted.empty()) {
    const std::string before = answer();
    if (isMembrane) environment_ = solver_->membraneAt(0).contents;
    std::ranges::copy(report.emitted, std::back_inserter(environment_));
    tidy(environment_);
    if (before == "none" && answer() != "none") progress_.answerStep = progress_.steps;
  }
  const std::optional<Formula>& formula = problem_->formula();
  if (formula && std::cmp_equal(progress_.steps, formula->verdictStep())) findWitness(*formula);
  if (hasHalted() && progress_.answerStep != 0 && progress_.answerStep != progress_.steps) {
    notices_.push_back(
        fmt::format("The answer came out in step {}, but the system halted after step {}. A recognizer "
                    "answers in its last step.",
                    progress_.answerStep, progress_.steps));
  }
}

std::vector<Application> PSystemRun::applicationsIn(const RulesUsed& used) const {
  std::vector<Application> all = used.cooperative;
  if (used.blockingRule != none) all.push_back({used.blockingRule, 1});
  for (const Stock stock : used.before.contents) {
    problem_->book().evolve(used.before, stock, {problem_->semantics(), progress_.steps},
                            [&](Id rule, Count times) { all.push_back({rule, times}); });
  }
  return all;
}

void PSystemRun::addToTrace(std::size_t membranesBefore) {
  for (Id membrane = 0; membrane < membranesBefore && trace_.size() <= largestTable_; ++membrane) {
    const RulesUsed used = solver_->rulesUsedOf(membrane).value_or(RulesUsed());
    for (const Application application : applicationsIn(used))
      trace_.push_back({progress_.steps, membrane, used.before.label, application});
    if (trace_.size() > largestTable_)
      notices_.push_back(
          fmt::format("The trace ends within step {}, since it has passed limits.table = {} rows.",
                      progress_.steps, largestTable_));
  }
}

void PSystemRun::findWitness(const Formula& formula) {
  const std::shared_ptr<const Field> field =
      solver_->field({Aspect::Of::Copies, system().objectNamed(formula.lastCounter())});
  const std::span<const float> counts = field->values();
  const auto holds = [](float count) { return count > 0; };
  progress_.solutions = static_cast<Count>(std::ranges::count_if(counts, holds));
  if (progress_.solutions > 0)
    progress_.witness = static_cast<Id>(std::ranges::find_if(counts, holds) - counts.begin());
  // A formula without variables was given a dummy one, which doubles the count.
  if (formula.variables == 0) progress_.solutions /= 2;
  if (progress_.picked == none) progress_.picked = progress_.witness;
}

std::string PSystemRun::answer() const {
  const auto has = [&](const char* word) {
    return std::ranges::any_of(
        environment_, [&](Stock stock) { return lowerCase(system().objects[stock.object]) == word; });
  };
  if (has("yes")) return has("no") ? "both" : "yes";
  return has("no") ? "no" : "none";
}

void PSystemRun::record(Series& series) {
  const Census census = solver_->census();
  noteLargeCounts(counts_.empty() ? 0 : counts_.back()[1], census.objects, progress_.steps, notices_);
  counts_.push_back({static_cast<double>(census.membranes), static_cast<double>(census.objects)});
  double emitted = 0;
  for (const Stock stock : environment_) emitted += static_cast<double>(stock.count);
  std::vector row = {static_cast<double>(progress_.tick), counts_.back()[0], counts_.back()[1], emitted};
  if (const std::vector<ObjectCounter>& counters = problem_->counters(); !counters.empty()) {
    const Configuration configuration = solver_->configuration();
    const std::vector<Ensemble::Spread> spreads = ensemble_.spreadsOf(counters, configuration, environment_);
    for (std::size_t i = 0; i < counters.size(); ++i) {
      row.push_back(counters[i].countIn(configuration, environment_));
      if (!ensemble_.isEmpty()) row.insert(row.end(), {spreads[i].mean, spreads[i].deviation});
    }
    std::ranges::copy(spreads, std::back_inserter(spreads_));
  }
  series.addRow(row);
}

Snapshot PSystemRun::save() {
  Snapshot snapshot;
  snapshot.put("state/configuration", packed(environment_, solver_->configuration()));
  progressTable().put(snapshot, std::vector{progress_});
  countTable().put(snapshot, counts_);
  if (!spreads_.empty()) spreadTable().put(snapshot, spreads_);
  if (traces_) savedTrace().put(snapshot, trace_);
  divisions_.save(snapshot);
  ensemble_.save(snapshot);
  return snapshot;
}

void PSystemRun::restore(const Snapshot& snapshot) {
  Configuration configuration;
  std::tie(environment_, configuration) = unpacked(snapshot.get<Count>("state/configuration"));
  if (!problem_->counters().empty()) spreads_ = spreadTable().get<Ensemble::Spread>(snapshot);
  if (traces_) trace_ = savedTrace().get<TraceRow>(snapshot);
  ensemble_.restore(snapshot);
  progress_ = progressTable().get<Progress>(snapshot).at(0);
  counts_ = countTable().get<std::array<double, 2>>(snapshot);
  divisions_.restore(snapshot);
  solver_->load(configuration, progress_.steps);
}

}  // namespace rotorlab::psystem
