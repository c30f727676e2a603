#include <fmt/core.h>

#include <algorithm>

#include "core/psystem/psystem_run.h"
#include "core/support/text.h"

namespace rotorlab::psystem {
namespace {

constexpr std::size_t mostPoints = 500;

/// Up to this many membranes and stocks, the whole configuration is read for captions and the summary.
bool isSmall(const Census& census) {
  return census.membranes <= 130 && census.stocks <= 20'000;
}

std::string counted(std::size_t count, const char* thing) {
  return fmt::format("{} {}{}", count, thing, count == 1 ? "" : "s");
}

}  // namespace

OutputData PSystemRun::output(const OutputSpec& spec, std::size_t index) {
  return makeOutput(
      spec,
      [&](const TreeOutput& declared) {
        const auto aspect = static_cast<Aspect::Of>(index);
        return TreeField{field(aspect, declared.fields.at(index)), tree(aspect)};
      },
      [&](const PlotOutput& declared) { return plot(declared.name); },
      [&](const TablesOutput&) { return tables(); });
}

FieldSample PSystemRun::field(Aspect::Of aspect, FieldInfo info) {
  const std::shared_ptr<const Field> values = solver_->field({aspect, counted_});
  if (aspect == Aspect::Of::Copies) {
    info.label = counted_ == none ? "Copies of all objects" : "Copies of " + system().objects[counted_];
    info.maximum = std::max(4.0F, std::exp2(std::ceil(std::log2(std::ranges::max(values->values())))));
  }
  return {values, std::move(info), overlay()};
}

Overlay PSystemRun::overlay() const {
  const std::string size = counted(solver_->census().membranes, "membrane");
  if (!hasHalted()) return {.caption = size};
  return {.caption = size + (answer() == "none" ? "; halted" : "; answer: " + answer())};
}

std::shared_ptr<const Tree> PSystemRun::tree(Aspect::Of aspect) {
  Tree result{divisions_.hierarchy(), divisions_.pedigree(), divisions_.changedAt(progress_.steps),
              aspect == Aspect::Of::Charge, progress_.picked};
  const auto caption = [&](Id index, const Compartment& membrane) {
    const char* sign = membrane.charge == Charge::Negative ? "−" : signOf(membrane.charge);
    result.captions[index] = {std::string(trim(system().labels[membrane.label] + " " + sign)),
                              system().textOf(membrane.contents, 40)};
  };
  if (isSmall(solver_->census())) {
    Id index = 0;
    for (const Compartment& membrane : solver_->configuration()) caption(index++, membrane);
  } else {
    for (const Id index : {Id{0}, progress_.picked}) {
      if (index != none) caption(index, solver_->membraneAt(index));
    }
  }
  return std::make_shared<Tree>(std::move(result));
}

std::string PSystemRun::outcomeText() const {
  std::string text =
      fmt::format("{}\nAnswer: {}\nEnvironment: {}\n",
                  hasHalted() ? fmt::format("Halted after {}.", counted(progress_.steps, "step"))
                              : fmt::format("Not halted after {}.", counted(progress_.steps, "step")),
                  answer(), environment_.empty() ? "empty" : system().textOf(environment_, 100));
  if (const std::optional<Formula>& formula = problem_->formula(); formula && progress_.witness != none) {
    text += fmt::format("Satisfied by {}, such as: {}\n", counted(progress_.solutions, "assignment"),
                        formula->assignmentOf(progress_.witness - 1));
  }
  return text + fmt::format("The system has {} and {}.", counted(system().ruleCount(), "rule"),
                            counted(system().objects.size(), "object"));
}

std::string PSystemRun::rulesUsedText() {
  constexpr std::size_t mostLines = 60;
  const std::optional<RulesUsed> rulesUsed =
      solver_->rulesUsedOf(divisions_.originOf(progress_.picked, progress_.steps));
  if (!rulesUsed) return {};
  std::vector<std::string> lines;
  const std::vector<Application> all = applicationsIn(*rulesUsed);
  for (const auto [rule, times] : std::span(all).first(std::min(all.size(), mostLines)))
    lines.push_back(system().textOfRule(rule) + (times == 1 ? "" : fmt::format("  ({} times)", times)));
  if (all.size() > mostLines) lines.push_back(fmt::format("and {} more", all.size() - mostLines));
  return fmt::format("\nRules used in step {}: {}", progress_.steps,
                     lines.empty() ? "none" : "\n  " + join(lines, "\n  "));
}

std::string PSystemRun::pickedText() {
  constexpr std::size_t mostBirths = 60;
  if (progress_.picked == none) return {};
  const Compartment membrane = solver_->membraneAt(progress_.picked);
  std::string text = fmt::format(
      "Membrane {}: label {}, charge {}, {}.\nObjects: {}", progress_.picked, system().labels[membrane.label],
      membrane.charge == Charge::Neutral ? "0" : signOf(membrane.charge),
      progress_.picked == 0 ? "the skin" : fmt::format("inside membrane {}", membrane.parent),
      membrane.contents.empty() ? "none" : system().textOf(membrane.contents, 300));
  text += rulesUsedText();
  const std::vector<DivisionHistory::Birth> births = divisions_.lineageOf(progress_.picked);
  if (births.empty()) return divisions_.pedigree() ? text + "\nLineage: there from the start." : text;
  text += births.size() > mostBirths
              ? fmt::format("\nLineage, the last {} of {} divisions:", mostBirths, births.size())
              : "\nLineage:";
  for (const auto [step, cause] : std::span(births).last(std::min(births.size(), mostBirths))) {
    text += cause == none ? fmt::format("\n  Step {}: copied with a membrane round it", step)
                          : fmt::format("\n  Step {}: {} of {}", step, cause % 2 == 0 ? "first" : "second",
                                        system().textOfRule(cause / 2));
  }
  return text;
}

Plot PSystemRun::objectsPlot() const {
  const std::vector<ObjectCounter>& counters = problem_->counters();
  const std::size_t steps = spreads_.size() / counters.size();
  Plot plot{{chartsEvery_ == 1 ? "Step" : fmt::format("Step (a point every {})", chartsEvery_), false, true},
            {ensemble_.isEmpty() ? "Copies" : fmt::format("Mean ± sd of {} runs", problem_->runs())}};
  double lowestPeak = HUGE_VAL;
  double highestPeak = 0;
  for (std::size_t i = 0; i < counters.size(); ++i) {
    Curve& curve = plot.curves.emplace_back(
        Curve{.label = counters[i].name, .colour = static_cast<int>(i) % neutralColour});
    for (std::size_t step = 0; step < steps; step += chartsEvery_ * (steps / chartsEvery_ / mostPoints + 1)) {
      curve.x.push_back(static_cast<double>(step));
      curve.y.push_back(spreads_[step * counters.size() + i].mean);
      if (!ensemble_.isEmpty()) curve.spread.push_back(spreads_[step * counters.size() + i].deviation);
    }
    lowestPeak = std::min(lowestPeak, std::max(1.0, std::ranges::max(curve.y)));
    highestPeak = std::max(highestPeak, std::ranges::max(curve.y));
  }
  // A few hunters would vanish beside the grass.
  plot.y.isLogarithmic = highestPeak > 200 && highestPeak > 20 * lowestPeak;
  return plot;
}

Plot PSystemRun::plot(const std::string& name) {
  if (name == "Objects") return objectsPlot();
  if (name == "Outcome") return {.text = outcomeText()};
  if (name == "Membrane")
    return {
        .text = pickedText(),
        .prompt = "Click a membrane to see its objects, its lineage and the rules that it has just used."};
  Plot plot{{"Step", false, true},
            {"Count", true},
            {{.label = "Membranes", .colour = 2}, {.label = "Objects", .colour = 3}}};
  const std::size_t stride = counts_.size() / mostPoints + 1;
  for (std::size_t step = (counts_.size() - 1) % stride; step < counts_.size(); step += stride) {
    for (std::size_t i = 0; i < 2; ++i) {
      plot.curves[i].x.push_back(static_cast<double>(step));
      plot.curves[i].y.push_back(counts_[step].at(i));
    }
  }
  return plot;
}

Statistics PSystemRun::statistics() const {
  const Census census = solver_->census();
  Statistics result = solver_->statistics();
  result.nodes = census.membranes;
  result.updates = updates_;
  result.solverBytes += ensemble_.bytes();
  result.results = {{"answer", answer()},
                    {"steps", static_cast<double>(progress_.steps)},
                    {"membranes", static_cast<double>(census.membranes)},
                    {"halted", hasHalted() ? "yes" : "no"},
                    {"answer_step", progress_.answerStep == 0 ? std::nan("") : progress_.answerStep},
                    {"copies", static_cast<double>(census.objects)},
                    {"rules", static_cast<double>(system().ruleCount())},
                    {"alphabet", static_cast<double>(system().objects.size())},
                    {"environment", system().textOf(environment_)},
                    {"skin", system().textOf(solver_->membraneAt(0).contents, 1000)}};
  // Each of these is there whether or not it has a value, so that a sweep's table keeps its columns.
  result.results.emplace_back(
      "configuration", isSmall(census) ? Value(system().textOf(solver_->configuration())) : std::nan(""));
  result.results.emplace_back("configuration_file", "configuration.csv");
  if (isTissue(system().model))
    result.results.emplace_back("cells", static_cast<double>(census.membranes - 1));
  if (!ensemble_.isEmpty()) {
    result.results.emplace_back("runs", static_cast<double>(problem_->runs()));
    result.results.emplace_back("runs_halted",
                                static_cast<double>(ensemble_.haltedCount() + (hasHalted() ? 1 : 0)));
  }
  if (const std::optional<Formula>& formula = problem_->formula()) {
    const bool hasWitness = hasHalted() && progress_.witness != none;
    result.results.emplace_back("solutions",
                                hasHalted() ? static_cast<double>(progress_.solutions) : std::nan(""));
    result.results.emplace_back(
        "assignment", hasWitness ? Value(formula->assignmentOf(progress_.witness - 1)) : std::nan(""));
  }
  return result;
}

}  // namespace rotorlab::psystem
