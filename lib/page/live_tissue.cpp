#include "lib/page/live_tissue.h"

#include "core/cardiac/cell/compiler/glsl_writer.h"
#include "core/cardiac/teaching/current_meter.h"
#include "core/cardiac/tissue/tissue_start.h"
#include "core/support/base64.h"
#include "lib/formats/gzip.h"
#include "lib/page/live_support.h"

#include <fmt/core.h>
#include <algorithm>
#include <bit>

namespace rotorlab {

namespace {

Json expressionsOf(const Graph& graph, const std::vector<Expr>& outputs) {
  // In the order of Op. In tissue the time and the pacing are 0.
  static constexpr std::array names = {"number", "constant", "state", "step",        "number",   "number",
                                       "number", "negate",   "exp",   "exprel",      "log",      "sqrt",
                                       "sin",    "cos",      "tan",   "asin",        "acos",     "atan",
                                       "abs",    "floor",    "ceil",  "add",         "subtract", "multiply",
                                       "divide", "power",    "less",  "lessOrEqual", "equal",    "select"};
  static_assert(names.size() == static_cast<std::size_t>(Op::Select) + 1);
  Json nodes = Json::array();
  std::map<Expr, std::size_t> numbers;
  for (const Expr expr : graph.reachable(outputs)) {
    const Node node = graph[expr];
    numbers[expr] = nodes.size();
    Json& entry = nodes.emplace_back(Json::array({names.at(static_cast<std::size_t>(node.op))}));
    if (node.op == Op::Number)
      entry.push_back(std::isinf(node.value) ? Json(node.value > 0 ? "Infinity" : "-Infinity")
                                             : Json(node.value));
    if (node.op == Op::Open) entry.push_back(1);
    if (node.op == Op::Constant || node.op == Op::State) entry.push_back(node.index);
    for (const Expr argument : node.arguments) {
      if (argument != noExpr) entry.push_back(numbers.at(argument));
    }
  }
  Json results = Json::array();
  for (const Expr output : outputs) results.push_back(numbers.at(output));
  return {{"nodes", nodes}, {"outputs", results}};
}

template <typename Numbers>
std::string packed(const Numbers& numbers) {
  // Neighbours have the same high bytes, so the floats compress far better with their first bytes first.
  std::string planes(sizeof(float) * numbers.size(), '\0');
  for (std::size_t index = 0; index < numbers.size(); ++index) {
    const auto bits = std::bit_cast<std::uint32_t>(static_cast<float>(numbers[index]));
    for (std::size_t byte = 0; byte < sizeof(float); ++byte)
      planes[byte * numbers.size() + index] = static_cast<char>(bits >> (8 * byte));
  }
  return pageBase64(deflated(planes));
}

/// The page has a texel for every place of the grid, whether or not it is a node.
std::vector<double> byPlace(const Domain& domain, const std::vector<double>& byNode) {
  std::vector<double> values(domain.grid.nodeCount());
  for (std::size_t node = 0; node < byNode.size(); ++node) values[domain.placeOfNode[node]] = byNode[node];
  return values;
}

/// Even a spiral starts with only a few hundred different cells, so each is stored once. Spatial factors are
/// left out, since they would make every cell differ.
void packStart(const TissueProblem& problem, const Parameters& parameters, std::size_t stateCount,
               Json& arrays) {
  const TissueSetup& setup = *problem.setup();
  const std::shared_ptr<RegionMap> regions = problem.regionsAtStart(parameters);
  const std::unique_ptr<TissueSolver> solver =
      hostTissueSolver(problem.setup())(Coupling(regions, problem.rulesOf(parameters)));
  writeStart(setup, *regions, parameters, *solver);
  std::vector<std::vector<double>> states = {solver->read(tissue_array::potential)};
  for (std::size_t state = 1; state < stateCount; ++state)
    states.push_back(solver->read(tissue_array::ofCellState(state)));
  const std::vector<double> lag = solver->read(tissue_array::lag);

  std::map<std::vector<double>, std::size_t> numberOfRow;
  std::vector<double> rows;
  std::vector<double> rowOfNode(lag.size());
  for (std::size_t node = 0; node < lag.size(); ++node) {
    const Label label = regions->cellAt(node);
    std::vector<double> row(stateCount + 1);
    for (std::size_t state = 0;
         state < setup.regions.at(label == 0 ? label::tissue : label).cells->model().states.size(); ++state)
      row[state] = states[state][node];
    row.back() = lag[node];
    const auto [entry, isNew] = numberOfRow.try_emplace(row, numberOfRow.size());
    if (isNew) rows.insert(rows.end(), row.begin(), row.end());
    rowOfNode[node] = static_cast<double>(entry->second);
  }
  arrays["startRows"] = packed(rows);
  arrays["startOfNode"] = packed(byPlace(problem.domain(), rowOfNode));
}

Json packedAnatomyOf(const TissueProblem& problem, const Parameters& parameters) {
  const Domain& domain = problem.domain();
  const TissueSetup& setup = *problem.setup();
  std::vector<Label> ofBorder =
      problem.fibrosis().appliedTo(std::vector(domain.labels.size(), label::border));
  for (Label& value : ofBorder) value = value == label::scar ? 1 : 0;
  std::vector<double> blocked(domain.nodeCount());
  for (const std::int32_t node : nodesBlockedAtStart(domain, parameters))
    blocked[static_cast<std::size_t>(node)] = 1;
  Json arrays = {{"labels", packed(problem.fibrosis().appliedTo(domain.labels))},
                 {"ownLabels", packed(domain.labels)},
                 {"fibroticBorder", packed(ofBorder)},
                 {"blocked", packed(byPlace(domain, blocked))}};
  if (setup.diffusionFactors) arrays["diffusionFactors"] = packed(*setup.diffusionFactors);
  if (setup.angleFactors) arrays["angleFactors"] = packed(*setup.angleFactors);
  std::vector<double> angles(domain.fibres.size());
  std::ranges::transform(domain.fibres, angles.begin(),
                         [](Direction fibre) { return std::atan2(fibre[1], fibre[0]); });
  if (!angles.empty()) arrays["fibreAngles"] = packed(angles);
  return arrays;
}

/// Builds the data of a tissue, region by region.
class TissuePacker {
 public:
  TissuePacker(const Experiment& experiment, const ValuesToTry& values)
      : problem_(&tissueOf(experiment)),
        parameters_(&experiment.parameters),
        values_(&values),
        arrays_(packedAnatomyOf(*problem_, *parameters_)) {
    for (const char* key : {"tissue.diffusion", "tissue.anisotropy", "tissue.fibre_angle", "solver.dt",
                            "tips.level", "tips.lag", "tips.shortest_life", "tips.trail", CurrentMeter::key})
      keys_.insert(key);
    for (const auto& entry : values) keys_.insert(entry.first);
    for (const auto& entry : comparisonsOf(experiment)) keys_.insert(entry.first);
    if (experiment.scenario.comparison) keys_.insert(experiment.scenario.comparison->key);
  }

  void addRegion(Label label) {
    const TissueRegion& region = problem_->setup()->regions.at(label);
    const CellModel& model = region.cells->model();
    const std::string name = fmt::format("react{}", regions_.size());
    const GlslCell cell = writeGlsl(region.program, name, uniformCount_);
    functions_ += cell.source;
    calls_ += fmt::format("  if (region == {}) {}(y, open);\n", regions_.size(), name);
    Json entry = cellTraitsOf(region, *parameters_, *values_);
    entry.update({{"label", label},
                  {"prefix", region.cells->prefix()},
                  {"model", models_.try_emplace(region.cells->modelName(), models_.size()).first->second},
                  {"constants", constantsOf(*region.cells)},
                  {"uniforms", expressionsOf(cell.graph, cell.uniforms)},
                  {"firstUniform", uniformCount_},
                  {"factors", Json::array()}});
    for (const CellVariable& state : model.states) entry["rest"].push_back(state.value);
    entry["rest"][0] = model.potential.toMillivolts(model.states[0].value);
    for (const auto& [constant, factor] : region.varied) {
      arrays_[factor->key] = packed(byPlace(problem_->domain(), factor->values));
      entry["factors"].push_back({{"constant", constant}, {"array", factor->key}});
    }
    regions_.push_back(entry);
    if (label != label::tissue)
      keys_.insert({region.cells->prefix() + "conductivity", region.cells->prefix() + "anisotropy"});
    uniformCount_ += cell.uniforms.size();
    stateCount_ = std::max(stateCount_, region.program.next.size());
    diffusionLoad_ = std::max(diffusionLoad_, region.cells->diffusionLoad());
  }

  Json finish() {
    const Domain& domain = problem_->domain();
    const Grid& grid = domain.grid;
    const CellModel& model = problem_->setup()->mainCells().model();
    packStart(*problem_, *parameters_, stateCount_, arrays_);
    Json tissue = {
        {"grid",
         {{"nx", grid.nx},
          {"ny", grid.ny},
          {"spacing", grid.spacing},
          {"origin", {grid.origin.x, grid.origin.y}},
          {"periodic", {domain.periodic.x, domain.periodic.y}}}},
        {"heirs", Json::array()},
        {"diffusionLoad", diffusionLoad_},
        {"stateCount", stateCount_},
        {"uniformCount", uniformCount_},
        {"cellSource",
         functions_ + "void react(int region, inout vec4 y[LAYERS], float open) {\n" + calls_ + "}\n"},
        {"regions", regions_},
        {"rate",
         {{"expressions", expressionsOf(model.graph, {model.rates[0]})},
          {"factor", model.potential.factor},
          {"offset", model.potential.offset}}},
        {"currents", currentsOf(model)},
        {"packed", arrays_}};
    for (const ParameterSpec& spec : parameters_->specs()) {
      if (!keys_.contains(spec.key)) continue;
      tissue["values"][spec.key] = jsonOf(parameters_->value(spec.key));
      if (spec.sameAs && keys_.contains(*spec.sameAs) && !parameters_->isChosen(spec.key))
        tissue["heirs"].push_back(Json::array({spec.key, *spec.sameAs}));
    }
    return tissue;
  }

 private:
  Json constantsOf(const CellType& cells) {
    Json constants = Json::array();
    for (const CellVariable& constant : cells.model().constants) {
      const std::string key = cells.prefix() + "cell." + constant.name;
      constants.push_back(parameters_->contains(key) ? Json(key) : Json(constant.value));
      keys_.insert(key);
    }
    return constants;
  }

  static Json currentsOf(const CellModel& model) {
    const std::vector<std::size_t> constants = CurrentMeter::measuredCurrentsOf(model);
    Json currents = Json::array();
    for (const ColumnInfo& column : CurrentMeter::columnsOf(model))
      currents.push_back({{"key", column.key},
                          {"label", column.label},
                          {"colour", column.colour},
                          {"factor", column.chartFactor},
                          {"constant", constants.at(currents.size())}});
    return currents;
  }

  const TissueProblem* problem_;
  const Parameters* parameters_;
  const ValuesToTry* values_;
  Json arrays_;
  Json regions_ = Json::array();
  std::set<std::string> keys_;  ///< Of the parameters that the page needs.
  std::map<std::string, std::size_t> models_;
  std::string functions_;
  std::string calls_;
  std::size_t uniformCount_ = 0;
  std::size_t stateCount_ = 0;
  double diffusionLoad_ = 1;
};

}  // namespace

std::string pageBase64(std::string_view bytes) {
  std::string text = toBase64(bytes);
  std::erase(text, '\n');
  return text;
}

Json liveTissueOf(const Experiment& experiment, std::set<Label> painted, const ValuesToTry& values) {
  const TissueProblem& problem = tissueOf(experiment);
  painted.insert(problem.domain().labels.begin(), problem.domain().labels.end());
  painted.insert(label::tissue);
  TissuePacker packer(experiment, values);
  for (const Label label : painted) {
    if (problem.setup()->regions.contains(label)) packer.addRegion(label);
  }
  return packer.finish();
}

}  // namespace rotorlab
