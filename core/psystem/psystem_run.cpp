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
  const std::size_t wanted = event.as<Inspect>().membrane;
  progress_.picked = wanted < solver_->census().membranes ? static_cast<Id>(wanted) : none;
  if (progress_.picked == none) {
    notices_.push_back(
        fmt::format("There is no membrane {} to inspect after step {}: they are numbered from 0 to {}.",
                    wanted, progress_.steps, solver_->census().membranes - 1));
  }
}

void PSystemRun::advance(Tick ticks, Series& series) {
  for (Tick done = 0; done < ticks; ++done) {
    if (!hasSettled()) takeStep();
    ++progress_.tick;
    record(series);
  }
}

void PSystemRun::takeStep() {
  const Count stocks = solver_->census().stocks;
  StepReport report = solver_->step();
  updates_ += static_cast<double>(stocks);
  divisions_.note(++progress_.steps, std::move(report.descents));
  if (progress_.picked != none && divisions_.changedAt(progress_.steps))
    progress_.picked = divisions_.heirOf(progress_.picked);
  if (report.emitted != none) {
    const std::string before = answer();
    environment_.push_back({report.emitted, 1});
    tidy(environment_);
    if (before == "none" && answer() != "none") progress_.answerStep = progress_.steps;
  }
  const std::optional<Formula>& formula = problem_->formula();
  if (formula && std::cmp_equal(progress_.steps, formula->verdictStep())) findWitness(*formula);
  if (hasSettled() && progress_.answerStep != 0 && progress_.answerStep != progress_.steps) {
    notices_.push_back(
        fmt::format("The answer came out in step {}, but the system halted after step {}. A recognizer "
                    "answers in its last step.",
                    progress_.answerStep, progress_.steps));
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
  series.addRow({static_cast<double>(progress_.tick), counts_.back()[0], counts_.back()[1], emitted});
}

/// The configuration is one list of whole numbers: the environment's multiset, and then for each membrane its
/// depth, label, charge, lineage and multiset. A multiset is its length, followed by pairs of object and
/// count.
Snapshot PSystemRun::save() {
  const auto append = [](std::vector<Count>& numbers, const Multiset& stocks) {
    numbers.push_back(stocks.size());
    for (const Stock stock : stocks) numbers.insert(numbers.end(), {stock.object, stock.count});
  };
  std::vector<Count> numbers;
  numbers.reserve(1 + 2 * environment_.size() + 5 * solver_->census().membranes +
                  2 * solver_->census().stocks);
  append(numbers, environment_);
  for (const Compartment& membrane : solver_->configuration()) {
    numbers.insert(numbers.end(),
                   {membrane.depth, membrane.label, static_cast<Count>(membrane.charge), membrane.lineage});
    append(numbers, membrane.contents);
  }
  Snapshot snapshot;
  snapshot.put("state/configuration", numbers);
  progressTable().put(snapshot, std::vector{progress_});
  countTable().put(snapshot, counts_);
  divisions_.save(snapshot);
  return snapshot;
}

void PSystemRun::restore(const Snapshot& snapshot) {
  const std::vector<Count> numbers = snapshot.get<Count>("state/configuration");
  auto next = numbers.begin();
  const auto takeMultiset = [&] {
    Multiset stocks(*next++);
    for (Stock& stock : stocks) stock = {static_cast<Id>(*next++), *next++};
    return stocks;
  };
  environment_ = takeMultiset();
  Configuration configuration;
  while (next != numbers.end()) {
    configuration.push_back({.depth = static_cast<Id>(*next++),
                             .label = static_cast<Id>(*next++),
                             .charge = static_cast<Charge>(*next++),
                             .lineage = *next++,
                             .contents = takeMultiset()});
  }
  linkUp(configuration);
  progress_ = progressTable().get<Progress>(snapshot).at(0);
  counts_ = countTable().get<std::array<double, 2>>(snapshot);
  divisions_.restore(snapshot);
  solver_->load(configuration, progress_.steps);
}

}  // namespace rotorlab::psystem
