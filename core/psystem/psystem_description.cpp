#include <algorithm>

#include "core/psystem/psystem_problem.h"
#include "core/support/files.h"

namespace rotorlab::psystem {
namespace {

ActionSpec addAction(const System& system, ParameterSpec membrane, const std::string& shown) {
  constexpr std::size_t longestMenu = 40;
  ParameterSpec object{
      .key = "object",
      .label = "Object",
      .initial = system.objectNamed(shown) == none ? system.objects.at(0) : shown,
      .help = "Its name, such as X{2}. Unless it is given, it is that of show.object, or else the first.",
      .live = true};
  object.isText = system.objects.size() > longestMenu;
  if (!object.isText) object.choices = system.objects;
  ParameterSpec count = withSlider(
      {"count", "Copies", "", 10.0, -1e15, 1e15, "A negative number takes copies away."}, -200, 200);
  count.whole = true;
  return {"add",
          "Puts copies of an object into a membrane, in every run of an ensemble.",
          {std::move(membrane), object, count},
          [](const Parameters& given) -> Action {
            return AddObjects{static_cast<std::size_t>(given.number("x")), given.text("object"),
                              given.number("count")};
          }};
}

std::pair<const char*, const char*> equationsAndPaperOf(Model model) {
  if (model == Model::Probabilistic) {
    return {
        "u [v] → u′ [v′] :: p\nA rule takes the objects u round a membrane and v in it. Rules that compete "
        "share the objects out, "
        "and those with one left side are drawn by their probabilities p.",
        "Martínez-del-Amor et al. 2012, DCBA: Simulating Population Dynamics P Systems with Proportional "
        "Object Distribution."};
  }
  if (isTissue(model))
    return {
        "[u] ↔ [v] swaps objects between two cells, or with the environment\n[a] → [b] [c] divides a "
        "cell\nIn each step, as many rules apply at once as can.",
        ""};
  return {
      "[u → v] rewrites several objects, and may send some into a child or dissolve the membrane.\nIn each "
      "step, as many rules apply at once as can, "
      "but a rule waits while one of higher priority can apply.",
      ""};
}

}  // namespace

void PSystemProblem::describe(const Parameters& parameters) {
  description_.clock = {"steps", 1, 10, "Step"};
  description_.outputs = {
      TreeOutput{{{.key = "charge", .label = "Charge", .categories = {"0", "+", "−"}},
                  {.key = "label", .label = "Label", .categories = book().system().labels},
                  {"count", "Count"}}},
      PlotOutput{"Counts", "The membranes, and the copies of objects in all of them."},
      PlotOutput{"Outcome", "The answer, and what the skin has sent out.", PlotOutput::Form::Text, 6},
      PlotOutput{"Membrane", "The membrane that was last clicked.", PlotOutput::Form::Text, 11}};
  if (!extensionOf(origin_).empty()) description_.outputs.emplace_back(SourceOutput{origin_});
  if (isBuiltInProgram())
    description_.outputs.emplace_back(SourceOutput{
        origin_ + "-edited.pli", [name = origin_] { return builtInProgram(name); }, "system.file"});
  description_.columns = {{"step", "Step"}, {"membranes"}, {"objects"}, {"environment"}};
  description_.actions = {{"inspect",
                           "Picks a membrane, which is then followed.",
                           {{.key = "x",
                             .label = "Membrane",
                             .minimum = 0,
                             .maximum = 4e9,
                             .help = "Its number, with the skin as 0.",
                             .required = true}},
                           [](const Parameters& given) -> Action {
                             return Inspect{static_cast<std::size_t>(given.number("x"))};
                           }}};
  description_.tools = {{"inspect", "Inspect",
                         "Click a membrane for its objects, its lineage and the rules that it has just used.",
                         "1"}};
  description_.presentation.view = {{"speed", {0.25}}};
  description_.presentation.equations =
      "[a → v] evolves\na [ ] → [b] sends in\n[a] → [ ] b sends out\n[a] → b dissolves\n[a] → [b] [c] "
      "divides\nIn each step, as many rules apply at once as can.";
  description_.presentation.paper = "Cecilia et al. 2010, Briefings in Bioinformatics 11:313.";
  description_.presentation.about =
      "This is a model of computing, inspired by cells. Each box or branch is a membrane, and the names in "
      "it are "
      "objects, which rules rewrite at every step.";
  if (formula_)
    description_.presentation.about +=
        " Within a membrane, x{4,1} says that clause 4 has the next variable, nx{4,1} that it has its "
        "negation, r that a "
        "clause is satisfied, and d counts the steps.";
  description_.presentation.controls = {"inspect", "choice.mode", "choice.seed"};
  description_.presentation.mainChart = "Outcome, Membrane";
  description_.presentation.comparison = {
      {"choice.mode", {setup_.semantics.isRandom ? "ordered" : "random"}}};
  if (origin_ == randomFormulaName) {
    description_.presentation.controls = {"inspect", "sat.variables", "sat.clauses"};
    description_.presentation.comparison = {
        {"sat.variables", {formula_ && formula_->variables > 3 ? 3.0 : 5.0}}};
  }
  description_.settles = description_.goesBackByReplay = true;
  description_.outputs.emplace_back(TablesOutput());
  describeCounters();
  if (book().system().isCooperative()) describeCooperative(parameters);
}

void PSystemProblem::describeCounters() {
  if (counters_.empty()) return;
  for (const ObjectCounter& counter : counters_) {
    description_.columns.push_back({"count_" + counter.name});
    if (runs_ > 1)
      description_.columns.insert(description_.columns.end(),
                                  {{"mean_" + counter.name}, {"sd_" + counter.name}});
  }
  description_.outputs.emplace_back(
      PlotOutput{.name = "Objects",
                 .help = "The copies of the objects that are counted. An ensemble has their means, with a "
                         "band of one standard deviation.",
                 .share = 20});
  description_.presentation.mainChart = "Objects, Membrane";
}

void PSystemProblem::describeCooperative(const Parameters& parameters) {
  const System& system = book().system();
  Presentation& presentation = description_.presentation;
  description_.runsOnHost = true;
  std::tie(presentation.equations, presentation.paper) = equationsAndPaperOf(system.model);
  presentation.view.insert({"look", {"nested"}});
  presentation.exportsCharts = true;
  presentation.controls = {"inspect"};
  if (!system.objects.empty()) {
    description_.actions.push_back(
        addAction(system, description_.actions[0].arguments[0], parameters.text("show.object")));
    description_.tools.push_back({.action = "add",
                                  .label = "Add Objects",
                                  .help = "Click a membrane to put objects into it, or to take some away.",
                                  .shortcut = "2",
                                  .needsOptions = true});
    presentation.controls.emplace_back("add");
  }
  presentation.controls.emplace_back(parameters.contains("choice.mode") ? "choice.mode" : "ensemble.runs");
  presentation.controls.emplace_back("choice.seed");
  presentation.comparison = {{"choice.seed", {parameters.number("choice.seed") == 2 ? 1.0 : 2.0}}};
  if (system.model == Model::Probabilistic)
    presentation.about =
        "This is an ecosystem. Each box is a place, and the names in it are plants and animals, which rules "
        "feed, breed and move at every step.";
}

}  // namespace rotorlab::psystem
