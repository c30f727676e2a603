#include <fmt/core.h>

#include "core/cardiac/shapes/mesh_plan.h"
#include "core/cardiac/shapes/preview.h"
#include "core/mesh/topology.h"
#include "core/support/text.h"

namespace rotorlab {
namespace {

std::vector<double> declareSurfaceTags(ParameterReader& reader) {
  const char* key = "tissue.surface_tags";
  std::string text = reader.text({.key = key,
                                  .label = "Surface tags",
                                  .initial = "1 2 3 4",
                                  .help = "The values in tissue.surface_array of the base, the epicardium, "
                                          "the left endocardium and, if there is one, the right.",
                                  .isText = true});
  std::ranges::replace(text, ',', ' ');
  std::vector<double> tags;
  for (const std::string& word : split(text, ' ')) {
    if (!word.empty()) tags.push_back(parseNumber(word).value_or(NAN));
  }
  if (tags.size() < 3 || tags.size() > 4 ||
      std::ranges::any_of(tags, [](double tag) { return std::isnan(tag); }))
    throw InputError(reader.originOf(key),
                     "tissue.surface_tags takes three or four numbers: those of the base, the epicardium, "
                     "the left endocardium and the right.");
  return tags;
}

/// Empty if the mesh's own fibres hold.
std::optional<FibrePlan> declareFibres(ParameterReader& reader, const MeshPlan& plan) {
  const bool hasVolume = plan.counts[2] > 0 || plan.method == MeshPlan::Method::Filled;
  const bool isForVentricles = (hasVolume || reader.isGiven("tissue.fibre_rule")) &&
                               reader.text({.key = "tissue.fibre_rule",
                                            .label = "Fibres by rule",
                                            .initial = "none",
                                            .help = "With ventricles, fibres and ventricular coordinates are "
                                                    "computed from the shape of the walls.",
                                            .choices = {"none", "ventricles"}}) == "ventricles";
  if (isForVentricles && !hasVolume)
    throw InputError(reader.originOf("tissue.fibre_rule"),
                     "the rule for ventricles needs walls with two sides: tetrahedra, or a closed surface "
                     "that is filled with voxels.");
  if (plan.fibres && !isForVentricles) return std::nullopt;
  FibrePlan fibres{FibreRule(reader, isForVentricles ? 120 : 0), isForVentricles};
  if (!isForVentricles) return fibres;
  fibres.surfaceArray = reader.text({.key = "tissue.surface_array",
                                     .label = "Surfaces from",
                                     .initial = "",
                                     .help = "The array on the mesh's nodes that marks the base and the "
                                             "walls. Without it, they are found from a roughly flat base.",
                                     .isText = true});
  if (!fibres.surfaceArray.empty()) fibres.surfaceTags = declareSurfaceTags(reader);
  return fibres;
}

void noteUniformFibres(ParameterReader& reader, std::vector<std::string>& notices) {
  const auto isGiven = [&](const char* key) { return reader.isGiven(key); };
  const bool isAnisotropic = reader.declared().number("tissue.anisotropy") > 1 ||
                             isGiven("tissue.speed_across") || isGiven("tissue.sigma_across");
  if (!isAnisotropic || isGiven("tissue.fibre_angle")) return;
  notices.emplace_back(
      "The mesh has no fibres, so they are taken to run along x everywhere. Give them with "
      "tissue.fibre_file, tissue.fibre_array "
      "or tissue.fibre_rule, or choose their direction with tissue.fibre_angle.");
}

void noteMissingFibres(const Domain& domain, std::vector<std::string>& notices) {
  std::size_t missing = 0;
  std::size_t living = 0;
  std::size_t first = 0;
  for (std::size_t site = 0; site < domain.labels.size(); ++site) {
    if (!isLiving(domain.labels[site]) || (domain.mesh && domain.sections[site].isLink())) continue;
    ++living;
    if (domain.fibres[site] == Direction{} && missing++ == 0) first = site;
  }
  if (missing == 0) return;
  notices.push_back(fmt::format(
      "{:.3g} % of the tissue has a fibre without a direction, as at {}{}. It conducts in all directions as "
      "it would across "
      "a fibre. If that is a bath or a valve, leave it out with tissue.label.N = outside.",
      100.0 * static_cast<double>(missing) / static_cast<double>(living),
      domain.nameOf(domain.positionOfSite(first)),
      domain.fileLabels.empty() ? "" : fmt::format(" with the label {}", domain.fileLabels[first])));
}

void notePieces(const MeshPlan& plan, std::vector<std::string>& notices) {
  const std::vector<std::int32_t> pieceOfNode = connectedPiecesOf(plan.tissue);
  std::map<std::int32_t, std::size_t> sizes;
  for (const Element& element : plan.tissue.elements) ++sizes[pieceOfNode[element.node(0)]];
  if (sizes.size() < 2) return;
  const auto [smallest, largest] =
      std::ranges::minmax_element(sizes, {}, [](const auto& entry) { return entry.second; });
  const Point place = plan.tissue.points[static_cast<std::size_t>(smallest->first)];
  notices.push_back(fmt::format(
      "The mesh is in {} pieces that share no node, so no wave passes between them{}. The largest has {:.3g} "
      "% of the elements, and the smallest is at ({:.4g}, {:.4g}, {:.4g}) mm.",
      sizes.size(), plan.method == MeshPlan::Method::Voxels ? " unless their voxels touch" : "",
      100.0 * static_cast<double>(largest->second) / static_cast<double>(plan.tissue.elements.size()),
      place.x, place.y, place.z));
}

Results factsOf(const MeshPlan& plan) {
  Results facts = {{"tissue_method", plan.method == MeshPlan::Method::Elements ? "elements" : "voxels"},
                   {"mesh/nodes", static_cast<double>(plan.source.file->points.size())}};
  constexpr std::array kinds = {"mesh/lines", "mesh/triangles", "mesh/tetrahedra"};
  constexpr std::array measures = {"length_mm", "area_mm2", "mesh/volume_mm3"};
  for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
    if (plan.counts[kind] == 0) continue;
    facts.emplace_back(kinds[kind], static_cast<double>(plan.counts[kind]));
    facts.emplace_back(measures[kind], plan.measures[kind]);
  }
  return facts;
}

}  // namespace

Domain shapeFromMesh(ParameterReader& reader, Scenario& scenario, const std::filesystem::path& file,
                     const ShapeContext& context) {
  std::vector<std::string>& notices = scenario.notices;
  MeshPlan plan = readMeshFiles(reader, scenario, file, context);
  planTags(reader, plan, notices);
  planMethod(reader, plan, context, notices);
  const std::optional<FibrePlan> computed = declareFibres(reader, plan);
  const bool isByRule = computed && computed->isForVentricles;
  declareAnisotropy(reader, !computed || isByRule, notices);
  if (computed && !isByRule) noteUniformFibres(reader, notices);
  if (context.preview != nullptr) {
    describeMesh(plan, isByRule, *context.preview);
    return {};
  }
  const Results facts = factsOf(plan);
  const FibreRule* uniform = computed ? &computed->rule : nullptr;
  const bool isFilled = plan.method == MeshPlan::Method::Filled;
  if (!isFilled) notePieces(plan, notices);
  if (isByRule && !isFilled) addVentricleArrays(plan, *computed, notices);
  Domain domain;
  if (plan.method == MeshPlan::Method::Elements) {
    domain = domainOfElements(std::move(plan), uniform, notices);
  } else {
    domain = domainOfVoxels(plan, uniform, notices);
    if (isByRule && isFilled) addVentricleFields(domain, plan, *computed, notices);
  }
  if (!computed || isByRule) noteMissingFibres(domain, notices);
  domain.facts.insert(domain.facts.begin(), facts.begin(), facts.end());
  return domain;
}

}  // namespace rotorlab
