#include "core/cardiac/shapes/preview.h"

#include <fmt/core.h>

#include "core/cardiac/shapes/label_images.h"
#include "core/cardiac/shapes/mesh_plan.h"
#include "core/mesh/element_shape.h"
#include "core/mesh/voxel_meshes.h"
#include "core/support/files.h"
#include "core/support/platform.h"
#include "core/support/text.h"

namespace rotorlab {
namespace {

/// Such as 162,590.
std::string countText(double count) {
  std::string digits = fmt::format("{:.0f}", count);
  for (auto place = std::ssize(digits) - 3; place > 0; place -= 3)
    digits.insert(static_cast<std::size_t>(place), 1, ',');
  return digits;
}

/// Of a length, an area and a volume in mm, those that are not 0.
std::string measuresText(const std::array<double, 3>& measures) {
  std::vector<std::string> parts;
  if (measures[2] > 0) parts.push_back(fmt::format("{:.4g} ml", measures[2] / 1000));
  if (measures[1] > 0) parts.push_back(fmt::format("{:.4g} cm²", measures[1] / 100));
  if (measures[0] > 0) parts.push_back(fmt::format("{:.4g} cm of lines", measures[0] / 10));
  return join(parts, ", ");
}

std::string sizeText(Point sides, const std::array<double, 3>& measures) {
  return fmt::format("{:.4g} × {:.4g} × {:.4g} mm; {}", sides.x, sides.y, sides.z, measuresText(measures));
}

void addMemory(ShapePreview& preview, double nodes, double bytes) {
  const auto present = static_cast<double>(physicalMemoryBytes());
  preview.facts.emplace_back(
      "Memory", fmt::format("about {:g} {} for {} nodes; this computer has {}{:.0f} GB",
                            truncateToDigits(bytes < 1e9 ? std::ceil(bytes / 1e6) : bytes / 1e9, 2),
                            bytes < 1e9 ? "MB" : "GB", countText(truncateToDigits(std::max(nodes, 1.0), 2)),
                            bytes > present ? "only " : "", present / 1e9));
}

/// `tagOf` takes the source of an element.
void takeOutline(const DerivedMesh& mesh, const std::function<std::int32_t(std::size_t)>& tagOf,
                 ShapePreview& preview) {
  preview.outline.points = mesh.points;
  const auto add = [&](const Element& part, std::size_t element) {
    preview.outline.elements.push_back(part);
    if (tagOf) preview.tagOfOutline.push_back(tagOf(static_cast<std::size_t>(mesh.sources[element])));
  };
  for (const BoundaryFace& face : boundaryOf(mesh, elementsOfNodes(mesh)))
    add(face.triangle, static_cast<std::size_t>(face.element));
  for (std::size_t element = 0; element < mesh.elements.size(); ++element) {
    if (mesh.elements[element].size() < 4) add(mesh.elements[element], element);
  }
}

void listTags(const MeshPlan& plan, ShapePreview& preview) {
  const MeshFile& file = *plan.source.file;
  std::map<std::int32_t, std::array<double, 3>> sizes;
  for (std::size_t index = 0; index < plan.tags.size(); ++index) {
    const std::size_t kind = file.elements[index].size() - 2;
    sizes[plan.tags[index]][kind] +=
        ElementShape(file, file.elements[index]).measure * std::pow(plan.source.millimetres, kind + 1);
  }
  for (const auto& [tag, measures] : sizes)
    preview.tags.push_back(
        {tag, file.tagNames.contains(tag) ? file.tagNames.at(tag) : "", measuresText(measures)});
}

std::string methodText(const MeshPlan& plan) {
  if (plan.method != MeshPlan::Method::Elements)
    return fmt::format("voxels of {:g} mm{}", plan.spacing,
                       plan.method == MeshPlan::Method::Filled ? " inside the closed surface" : "");
  if (plan.refinements == 0) return "finite elements";
  return fmt::format("finite elements, refined to edges of {:.2g} mm",
                     plan.meanEdge / std::pow(2.0, plan.refinements));
}

}  // namespace

void describeMesh(const MeshPlan& plan, bool hasFibresByRule, ShapePreview& preview) {
  const MeshFile& file = *plan.source.file;
  preview.file = plan.source.file;
  std::string counts = countText(static_cast<double>(file.points.size())) + " nodes";
  for (const auto& [kind, name] : {std::pair{2U, " tetrahedra"}, {1U, " triangles"}, {0U, " lines"}}) {
    if (plan.counts[kind] > 0) counts += ", " + countText(static_cast<double>(plan.counts[kind])) + name;
  }
  std::vector<std::string> arrays;
  arrays.reserve(plan.source.arrays.size());
  for (const auto& entry : plan.source.arrays) arrays.push_back(entry.first);
  const Bounds box = boundsOf(plan.tissue);
  const std::string ownFibres = plan.fibres ? fmt::format("the array '{}'", plan.fibres->name) : "none";
  preview.facts = {
      {"Mesh", fmt::format("{}; {}; mean edge {:.3g} mm", file.format, counts, plan.meanEdge)},
      {"Size", sizeText(box.sides(), plan.measures)},
      {"Place", fmt::format("from ({:.4g}, {:.4g}, {:.4g}) to ({:.4g}, {:.4g}, {:.4g}) mm", box.low.x,
                            box.low.y, box.low.z, box.high.x, box.high.y, box.high.z)},
      {"Fibres", hasFibresByRule ? "by the rule for ventricles" : ownFibres},
      {"Arrays", arrays.empty() ? "none" : join(arrays, ", ")},
      {"Solved on", methodText(plan)}};
  addMemory(preview, plan.nodes, plan.bytes);
  listTags(plan, preview);
  std::function<std::int32_t(std::size_t)> tagOf;
  if (!plan.tags.empty()) tagOf = [&](std::size_t element) { return plan.tags[element]; };
  takeOutline(plan.tissue, tagOf, preview);
}

void describeImage(const LabelImage& image, glm::dvec3 pitch, const std::map<Label, Label>& meanings,
                   const Grid& grid, const ShapeContext& context) {
  ShapePreview& preview = *context.preview;
  std::map<Label, double> volumes;
  for (const float value : image.labels) volumes[static_cast<Label>(value)] += pitch.x * pitch.y * pitch.z;
  double volume = 0;
  for (const auto& [own, size] : volumes) {
    volume += meanings.at(own) == label::outside ? 0 : size;
    if (own != 0) preview.tags.push_back({own, "", measuresText({0, 0, size})});
  }
  const Bounds box{{}, pointOf(glm::dvec3(vectorOf(image.size)) * pitch)};
  preview.facts = {
      {"Image", fmt::format("{} × {} × {} samples of {:.3g} × {:.3g} × {:.3g} mm", image.size.x, image.size.y,
                            image.size.z, pitch.x, pitch.y, pitch.z)},
      {"Size", sizeText(box.high, {0, 0, volume})},
      {"Fibres", image.fibres.empty() ? "none" : "from the file"},
      {"Solved on",
       fmt::format("{} of {:g} mm", grid.isSolid() ? "voxels" : "a sheet with a spacing", grid.spacing)}};
  const double nodes =
      grid.isSolid() ? 1.15 * volume / std::pow(grid.spacing, 3) : static_cast<double>(grid.nodeCount());
  addMemory(
      preview, nodes,
      44 * static_cast<double>(grid.nodeCount()) + nodes * static_cast<double>(380 + context.bytesANode));

  const Grid coarse = solidGridOver(
      box.high, std::max(box.longestSide() / 64, std::min({pitch.x, pitch.y, pitch.z})), {}, "");
  const std::vector<float> labels = atSites(image, image.labels, pitch, coarse);
  takeOutline(
      tetrahedraOfVoxels(coarse,
                         [&](std::size_t voxel) {
                           return meanings.at(static_cast<Label>(labels[voxel])) != label::outside;
                         }),
      [&](std::size_t voxel) { return static_cast<std::int32_t>(labels[voxel]); }, preview);
}

ShapePreview previewShape(Scenario scenario, const ShapeReaders& readers) {
  // Cells are not known yet. This is for a model of twenty states.
  constexpr std::size_t bytesANode = 224;
  ShapePreview preview;
  ParameterReader reader(scenario.parameters, scenario.origin);
  scenario.notices.clear();
  refuseUnreadAnatomy(reader.text({.key = "tissue.shape", .initial = "", .isText = true}));
  if (std::ranges::count(shapeExtensions(), extensionOf(reader.declared().text("tissue.shape"))) == 0)
    throw InputError(scenario.origin,
                     "this is not the file of a mesh or an image, and its tissue.shape names none.");
  shapeFromFile(reader, scenario,
                {.readers = readers, .prefersSolid = true, .bytesANode = bytesANode, .preview = &preview});
  preview.parameters = reader.declared();
  preview.notices = std::move(scenario.notices);
  return preview;
}

}  // namespace rotorlab
