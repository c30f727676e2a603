#include "core/cardiac/tissue/regions.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/cardiac/anatomy/spatial_formula.h"
#include "core/cardiac/tissue/stated_conduction.h"
#include "core/support/text.h"

namespace rotorlab {

namespace {

/// A region before it has cells.
struct RegionPlan {
  std::string name;
  std::string prefix;  ///< Of its keys.
  std::string title;
};

/// The NAME of every key region.NAME.…, in alphabetical order.
std::vector<std::string> givenRegionNames(const ParameterReader& reader) {
  std::map<std::string, std::string> byLowerCase;
  for (const std::string& key : reader.givenKeys("region.")) {
    const std::vector<std::string> parts = split(key, '.');
    const std::string lower = lowerCase(parts[1]);
    const bool isPlain = !lower.empty() && lower.find_first_not_of(
                                               "abcdefghijklmnopqrstuvwxyz0123456789_-") == std::string::npos;
    if (parts.size() < 3 || !isPlain) {
      throw InputError(reader.originOf(key),
                       fmt::format("'{}' is not a region's key. Write region.NAME.where, with a "
                                   "name of letters, digits, '_' and '-'.",
                                   key));
    }
    const bool isNumbered =
        lower.starts_with("region") && lower.find_first_not_of("0123456789", 6) == std::string::npos;
    if (isNumbered || lower == "tissue" || lower == "border" || lower == "scar" || lower == "cell") {
      throw InputError(reader.originOf(key),
                       fmt::format("a region cannot be called '{}', since that name is taken. "
                                   "The built-in regions have the keys border.where and scar.where.",
                                   parts[1]));
    }
    byLowerCase.try_emplace(lower, parts[1]);
  }
  std::vector<std::string> names;
  names.reserve(byLowerCase.size());
  for (const auto& entry : byLowerCase) names.push_back(entry.second);
  return names;
}

/// Gives a region the sites that have its label in the shape and satisfy its formula, of which it may lack
/// either. With neither, it gets none, and can be painted.
void placeRegion(ParameterReader& reader, const RegionPlan& plan, Label value, const Domain& shape,
                 std::vector<Label>& labels, std::vector<std::string>& notices) {
  reader.beginGroup(plan.title);
  const std::string whereKey = plan.prefix + "where";
  const std::string where =
      reader.text({.key = whereKey,
                   .label = "Where",
                   .initial = "",
                   .help = "A condition on x, y and z (mm) and the shape's fields, such as x < 10 and y > 5.",
                   .isText = true});
  double own = 0;
  if (value >= label::firstNamed) {
    own = reader.number(
        {.key = plan.prefix + "label",
         .label = "Label",
         .minimum = 0,
         .maximum = 1 << 24,
         .help = "The region's label or tag in the shape's file. 0 is none, unless you give it for a mesh.",
         .whole = true});
  }
  const bool isByLabel = own != 0 || (shape.source && reader.declared().isChosen(plan.prefix + "label"));
  if (where.empty() && !isByLabel) {
    if (value >= label::firstNamed)
      notices.push_back(fmt::format("The region '{}' starts empty, since it has neither {} nor a label.",
                                    plan.name, whereKey));
    return;
  }
  const std::vector<double> holds =
      where.empty() ? std::vector<double>()
                    : valuesAtSites({where, reader.originOf(whereKey) + ", " + whereKey}, shape);
  const auto numberOf = [&](std::size_t site) {
    return shape.fileLabels.empty() ? shape.labels[site] : shape.fileLabels[site];
  };
  bool isEmpty = true;
  for (std::size_t site = 0; site < labels.size(); ++site) {
    const bool hasLabel = !isByLabel ? isLiving(shape.labels[site])
                                     : numberOf(site) == own && shape.labels[site] != label::outside;
    // A mesh's elements are scar only because the user has said so.
    if (shape.source && shape.labels[site] == label::scar) continue;
    if (!hasLabel || (!holds.empty() && holds[site] == 0)) continue;
    labels[site] = value;
    isEmpty = false;
  }
  if (isEmpty)
    notices.push_back(fmt::format(
        "No part of the tissue is in the region '{}'. Check where it is meant to be.", plan.name));
}

/// Other programs use the labels 2 and 3 for layers or chambers, and a file does not say.
void noteAssumedLabels(const Parameters& declared, const Domain& domain, std::vector<std::string>& notices) {
  for (const auto& [value, meaning] : {std::pair{label::border, "border zone, which conducts less"},
                                       {label::scar, "scar, which does not conduct"}}) {
    const std::string key = fmt::format("tissue.label.{}", value);
    if (!declared.contains(key) || declared.isChosen(key) || declared.text(key) == "tissue") continue;
    std::size_t count = 0;
    for (std::size_t site = 0; site < domain.labels.size(); ++site)
      count += domain.fileLabels[site] == value && domain.labels[site] == value ? 1 : 0;
    if (count == 0) continue;
    notices.push_back(
        fmt::format("The label {0} of the shape's file is taken as {1}. Say what it is with {2} (outside, "
                    "tissue, border or "
                    "scar), or give it cells of its own with region.NAME.label = {0}.",
                    value, meaning, key));
  }
}

TissueRegion declareRegion(ParameterReader& reader, Scenario& scenario, const RegionPlan& plan, Label value,
                           const std::shared_ptr<const CellType>& main) {
  reader.beginGroup(plan.title);
  reader.declare({.key = plan.prefix + "conductivity",
                  .label = "Conductivity",
                  .initial = value == label::border ? 0.5 : 1.0,
                  .minimum = 0.001,
                  .maximum = 1000,
                  .help = "The region's diffusion, as a share of the tissue's.",
                  .live = true,
                  .sliderMinimum = 0.05,
                  .sliderMaximum = 1});
  ParameterSpec anisotropy = reader.declared().spec("tissue.anisotropy");
  anisotropy.sameAs = std::exchange(anisotropy.key, plan.prefix + "anisotropy");
  reader.declare(anisotropy);
  declareStatedConduction(reader, plan.prefix);
  auto cells = std::make_shared<const CellType>(reader, scenario, plan.prefix, main);
  return {.name = plan.name, .cells = cells, .program = cells->program()};
}

}  // namespace

std::map<Label, TissueRegion> declareRegions(ParameterReader& reader, Scenario& scenario, Domain& domain,
                                             const std::shared_ptr<const CellType>& main,
                                             std::vector<std::string>& notices) {
  std::map<Label, RegionPlan> plans = {{label::border, {"border", "border.", "Border zone"}}};
  std::vector<Label> labels = domain.labels;
  // Where regions overlap, the one placed later wins.
  Label next = label::firstNamed;
  for (const auto& [value, name] : domain.regionNames)
    plans[value] = {name, "region." + name + ".", "Region " + name};
  for (const std::string& name : givenRegionNames(reader)) {
    if (std::ranges::any_of(domain.regionNames,
                            [&](const auto& own) { return own.second == lowerCase(name); }))
      continue;
    if (next > node_code::region)
      throw InputError(scenario.origin,
                       fmt::format("there are more than {} named regions.", next - label::firstNamed));
    plans[next] = {name, "region." + name + ".", "Region " + name};
    placeRegion(reader, plans[next], next, domain, labels, notices);
    ++next;
  }
  placeRegion(reader, plans[label::border], label::border, domain, labels, notices);
  placeRegion(reader, {"scar", "scar.", "Scar"}, label::scar, domain, labels, notices);
  domain.labels = std::move(labels);
  noteAssumedLabels(reader.declared(), domain, notices);
  for (const Label value : domain.labels) {
    if (value > label::scar && !plans.contains(value))
      plans[value] = {fmt::format("region{}", value), fmt::format("region{}.", value),
                      fmt::format("Region {}", value)};
  }
  if (std::ranges::none_of(domain.labels, isLiving))
    throw InputError(reader.originOf("scar.where"), "scar.where leaves no living tissue.");

  std::map<Label, TissueRegion> regions = {
      {label::tissue, {.name = "tissue", .cells = main, .program = main->program()}}};
  for (const auto& [value, plan] : plans) regions[value] = declareRegion(reader, scenario, plan, value, main);
  return regions;
}

double anisotropyOf(const TissueSetup& setup, Label region, const Parameters& parameters) {
  return parameters.number((region == label::tissue ? "tissue." : setup.regions.at(region).cells->prefix()) +
                           "anisotropy");
}

std::vector<double> conductivitiesOf(const TissueSetup& setup, const Parameters& parameters) {
  std::vector<double> shares(std::max(setup.regions.rbegin()->first, label::scar) + 1U);
  for (const auto& [value, region] : setup.regions)
    shares[value] = value == label::tissue ? 1 : parameters.number(region.cells->prefix() + "conductivity");
  return shares;
}

}  // namespace rotorlab
