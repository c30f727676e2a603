#include "core/cardiac/tissue/spatial.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/cardiac/anatomy/spatial_formula.h"
#include "core/cardiac/cell/formats/mmt_expression.h"
#include "core/simulation/linked_files.h"
#include "core/support/text.h"

namespace rotorlab {

namespace {

/// Throws InputError if a factor takes the parameter out of the range in which it makes sense.
std::shared_ptr<const SpatialFactor> factorOn(const ParameterSpec& spec, double value, const Formula& formula,
                                              const Domain& domain) {
  SpatialFactor factor{spec.key, valuesAtNodes(formula, domain), HUGE_VAL, -HUGE_VAL};
  const bool mustNotBeNegative = spec.minimum >= 0;
  for (std::size_t node = 0; node < factor.values.size(); ++node) {
    if (!domain.touchesLivingSite(node)) continue;
    const double here = factor.values[node];
    if ((mustNotBeNegative && here < 0) ||
        (spec.key != "tissue.fibre_angle" && value * here < spec.minimum)) {
      throw InputError(
          formula.place,
          fmt::format("the factor on {} is {:.4g} at {}, which takes it out of its range of {}.", spec.key,
                      here, domain.nameOf(domain.positionOf(node)), describeRange(spec)));
    }
    factor.lowest = std::min(factor.lowest, here);
    factor.highest = std::max(factor.highest, here);
  }
  return std::make_shared<SpatialFactor>(std::move(factor));
}

/// A factor on `cell.X` reaches every region that has X, and one on a region's own key only that region.
void varyConstant(TissueSetup& setup, const std::shared_ptr<const SpatialFactor>& factor) {
  for (auto& [label, region] : setup.regions) {
    const std::vector<CellVariable>& constants = region.cells->model().constants;
    const auto found =
        std::ranges::find_if(constants, [&, &prefix = region.cells->prefix()](const CellVariable& constant) {
          return factor->key == "cell." + constant.name || factor->key == prefix + "cell." + constant.name;
        });
    if (found == constants.end()) continue;
    const auto index = static_cast<std::size_t>(found - constants.begin());
    region.varied.push_back({index, factor});
    // The program is already compiled, so a gate whose rate now varies keeps its exact step.
    Graph& graph = region.program.graph;
    const Expr constant = graph.leaf(Op::Constant, index);
    const Expr state = graph.leaf(Op::State, region.program.next.size());
    region.program.next = graph.substitute(region.program.next, constant, graph.multiply(constant, state));
    region.program.next.push_back(state);
  }
}

void applyFactor(TissueSetup& setup, const Domain& domain, const Parameters& declared, const std::string& key,
                 const Formula& formula) {
  const ParameterSpec& spec = declared.spec(key, formula.place);
  const bool isAngle = spec.key == "tissue.fibre_angle";
  const bool isOfCells = ("." + spec.key).find(".cell.") != std::string::npos;
  if (!spec.live || (!isOfCells && !isAngle && spec.key != "tissue.diffusion")) {
    throw InputError(formula.place,
                     fmt::format("{} cannot vary in space. A cell's constant, a drug and tissue.diffusion "
                                 "can, and in a sheet or a cable tissue.fibre_angle.",
                                 spec.key));
  }
  setup.factors.push_back(factorOn(spec, declared.number(spec.key), formula, domain));
  if (isAngle || spec.key == "tissue.diffusion") {
    std::vector<double> values = valuesAtSites(formula, domain);
    // A formula may dip below zero between the nodes, where they were checked.
    if (!isAngle) std::ranges::replace_if(values, [](double value) { return value < 0; }, 0);
    (isAngle ? setup.angleFactors : setup.diffusionFactors) =
        std::make_shared<std::vector<double>>(std::move(values));
  } else {
    varyConstant(setup, setup.factors.back());
  }
}

/// Diffusion and the drugs, so that the window offers them, and then whatever else the user has given.
std::vector<ParameterSpec> spatialKeys(const ParameterReader& reader) {
  std::vector<ParameterSpec> specs;
  for (const ParameterSpec& own : reader.declared().specs()) {
    if (own.key != "tissue.diffusion" && (!own.key.starts_with("cell.drug.") || own.caseMatters)) continue;
    specs.push_back({.key = "spatial." + own.key,
                     .label = "Factor on " + own.label,
                     .alias = own.alias.empty() ? "" : "spatial." + own.alias});
  }
  for (const auto& entry : reader.suggested()) {
    const std::string target = entry.first.substr(entry.first.find('.') + 1);
    if (entry.first.starts_with("spatial.") && reader.declared().contains(target))
      specs.push_back({.key = entry.first, .label = "Factor on " + target});
  }
  for (const std::string& key : reader.givenKeys("spatial."))
    specs.push_back({.key = key, .label = "Factor on " + key.substr(key.find('.') + 1), .caseMatters = true});
  return specs;
}

}  // namespace

void declareNamedFields(ParameterReader& reader, Scenario& scenario, Domain& domain,
                        const ShapeReaders& readers) {
  reader.beginGroup("Variation in space");
  for (const std::string& key : reader.givenKeys("fields.")) {
    const std::string name = key.substr(key.find('.') + 1);
    if (name.empty() || nameLength(name) != name.size() || name == "x" || name == "y" || name == "z")
      throw InputError(
          reader.originOf(key),
          fmt::format("'{}' cannot name a field. Use letters, digits and '_', and not x, y or z.", name));
    const std::string file = reader.text({.key = key,
                                          .label = name,
                                          .help = "A picture, an image, or a .vtx or .dat file for a mesh. "
                                                  "Formulas can use its values by this name.",
                                          .caseMatters = true,
                                          .isText = true});
    if (namesNodeFile(file)) {
      addNodeFile(locateFile(reader, scenario, key), name, domain, readers);
      continue;
    }
    if (!namesFieldFile(file))
      throw InputError(
          reader.originOf(key),
          fmt::format("{} must name a .png, .vti, .vtk, .nii, .vtx or .dat file, not '{}'.", key, file));
    domain.fields[name] =
        readFieldFile(locateFile(reader, scenario, key), name, domain, readers, scenario.notices);
  }
}

void declareSpatialFactors(ParameterReader& reader, Scenario& scenario, TissueSetup& setup,
                           const ShapeReaders& readers, std::vector<std::string>& notices) {
  reader.beginGroup("Variation in space");
  for (ParameterSpec spec : spatialKeys(reader)) {
    const std::string key = spec.key;
    const std::string target = key.substr(key.find('.') + 1);
    spec.initial = "";
    spec.help = "Multiplies " + target +
                " at each node: a formula in x, y and z (mm) and the named fields, or a picture or an image.";
    spec.isText = true;
    if (reader.declared().contains(key)) continue;
    // Declaring an earlier key may have taken over this spelling of it.
    if (spec.caseMatters && std::ranges::count(reader.givenKeys("spatial."), key) == 0) continue;
    const std::string text = reader.text(spec);
    if (text.empty()) continue;
    std::optional<Domain> withFile;
    if (namesFieldFile(text)) {
      withFile = *setup.domain;
      withFile->fields[text] =
          readFieldFile(locateFile(reader, scenario, key), "", *withFile, readers, notices);
    }
    applyFactor(setup, withFile ? *withFile : *setup.domain, reader.declared(), target,
                {text, reader.originOf(key) + ", " + key});
    if (reader.declared().number(setup.factors.back()->key) == 0)
      notices.push_back(
          fmt::format("{} has no effect while {} is 0, since it multiplies that.", key, target));
  }
  const bool isPrepaced = std::ranges::any_of(setup.regions, [&](const auto& entry) {
    return !entry.second.varied.empty() &&
           reader.declared().number(entry.second.cells->prefix() + "cell.prepace") > 0;
  });
  if (isPrepaced)
    notices.emplace_back(
        "Pre-pacing uses the cells without their spatial factors, so the first beats are not yet steady.");
}

}  // namespace rotorlab
