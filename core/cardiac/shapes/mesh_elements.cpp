#include <fmt/core.h>

#include "core/cardiac/shapes/file_frame.h"
#include "core/cardiac/shapes/mesh_plan.h"
#include "core/mesh/element_shape.h"
#include "core/support/progress.h"

namespace rotorlab {
namespace {

float bulkOf(const Element& element, const MeshPlan& plan) {
  return static_cast<float>(std::array{plan.lineArea, plan.thickness, 1.0}[element.size() - 2]);
}

/// The stiffness of each link, by element of the file. A link is a line between two walls that is much
/// shorter than their edges, as between the layers of an atrium, or a line without length. It is no anatomy,
/// so it simply levels its two nodes quickly.
std::map<std::int32_t, float> linksOf(const MeshPlan& plan) {
  constexpr double levellingTime = 0.25;  // In ms, at this diffusion.
  constexpr double usualDiffusion = 0.1;
  std::map<std::int32_t, float> links;
  if (plan.counts[0] == 0) return links;
  const DerivedMesh& mesh = plan.tissue;
  std::vector<double> masses(mesh.points.size());
  std::vector<bool> isInWall(mesh.points.size());
  for (const Element& element : mesh.elements) {
    const double mass =
        bulkOf(element, plan) * ElementShape(mesh, element).measure / static_cast<double>(element.size());
    for (std::size_t corner = 0; corner < element.size(); ++corner) {
      masses[element.node(corner)] += mass;
      if (element.size() > 2) isInWall[element.node(corner)] = true;
    }
  }
  for (std::size_t index = 0; index < mesh.elements.size(); ++index) {
    const Element& line = mesh.elements[index];
    if (line.size() != 2) continue;
    const bool joinsWalls = isInWall[line.node(0)] && isInWall[line.node(1)];
    if (meanEdgeOf(mesh, line) >= (joinsWalls ? 0.3 : 1e-6) * plan.meanEdge) continue;
    const auto massOf = [&](std::size_t end) {
      return std::max(masses[line.node(end)], 1e-3 * std::pow(plan.meanEdge, 3));
    };
    links[mesh.sources[index]] =
        static_cast<float>(1 / (1 / massOf(0) + 1 / massOf(1)) / (levellingTime * usualDiffusion));
  }
  return links;
}

void refineAsPlanned(MeshPlan& plan, const std::map<std::int32_t, float>& links,
                     std::vector<std::string>& notices) {
  DerivedMesh& mesh = plan.tissue;
  const std::size_t before = mesh.elements.size();
  orientTriangles(mesh);
  for (int level = 0; level < plan.refinements; ++level) refineOnce(mesh);
  divideLines(mesh, [&](std::size_t index) {
    if (links.contains(mesh.sources[index])) return 1;
    return plan.longestLine > 0
               ? static_cast<int>(std::ceil(meanEdgeOf(mesh, mesh.elements[index]) / plan.longestLine))
               : 1 << plan.refinements;
  });
  if (mesh.elements.size() == before || plan.longestLine == 0) return;
  notices.push_back(
      fmt::format("The mesh is refined from {} to {} elements, for edges of about tissue.dx = {:g} mm. "
                  "Results come back on "
                  "its own nodes. With tissue.refine = 0, it is solved as it is.",
                  before, mesh.elements.size(), plan.spacing));
}

/// A nearly flat element, or a very short line, is stiff out of all proportion to the tissue that it holds.
/// Its nodes would need a tiny step, or so much more mass that they would be an obstacle. So it is made no
/// stiffer than 30 times what is usual round it.
void softenSlivers(Domain& domain, std::vector<std::string>& notices) {
  constexpr float mostRatio = 30;
  const IndexedMesh& mesh = *domain.mesh;
  std::vector<float> stiffnesses(mesh.elements.size());
#pragma omp parallel for
  for (std::size_t index = 0; index < stiffnesses.size(); ++index) {
    if (domain.sections[index].isLink()) continue;
    const ElementShape shape(mesh, mesh.elements[index]);
    for (const glm::dvec3 gradient : shape.gradients)
      stiffnesses[index] +=
          static_cast<float>(domain.sections[index].bulk * shape.measure * glm::dot(gradient, gradient));
  }
  // For each node and kind of element, the lower median.
  std::vector<std::array<float, 3>> usual(mesh.points.size());
  std::array<std::vector<float>, 3> around;
#pragma omp parallel for private(around)
  for (std::size_t node = 0; node < usual.size(); ++node) {
    domain.forEachElementAt(node, [&](std::size_t index, int /*corner*/) {
      if (stiffnesses[index] > 0) around[mesh.elements[index].size() - 2].push_back(stiffnesses[index]);
    });
    for (std::size_t kind = 0; kind < around.size(); ++kind) {
      if (around[kind].empty()) continue;
      const auto middle = around[kind].begin() + (std::ssize(around[kind]) - 1) / 2;
      std::ranges::nth_element(around[kind], middle);
      usual[node][kind] = *middle;
      around[kind].clear();
    }
  }
  std::size_t count = 0;
  std::pair<float, std::size_t> worst(1, 0);
  for (std::size_t index = 0; index < stiffnesses.size(); ++index) {
    float limit = HUGE_VALF;
    domain.forEachNodeIn(index, [&](std::size_t node) {
      limit = std::min(limit, mostRatio * usual[node][mesh.elements[index].size() - 2]);
    });
    if (stiffnesses[index] <= limit) continue;
    ++count;
    worst = std::min(worst, {limit / stiffnesses[index], index});
    domain.sections[index].stiffness *= limit / stiffnesses[index];
  }
  if (count == 0) return;
  notices.push_back(fmt::format(
      "{} of the mesh's {} elements {} so thin that {} would set the time step, and conduct{} less than {} "
      "shape asks for. The thinnest is at {}.",
      count, stiffnesses.size(), count == 1 ? "is" : "are", count == 1 ? "it" : "they", count == 1 ? "s" : "",
      count == 1 ? "its" : "their", domain.nameOf(domain.positionOfSite(worst.second))));
}

/// A triangle's fibre lies in its plane, and a line's runs along it.
Direction fibreWithin(const Mesh& mesh, const Element& element, Direction given) {
  if (element.size() == 4) return given;
  glm::dvec3 fibre(given[0], given[1], given[2]);
  if (element.size() == 2) {
    fibre = cornerOf(mesh, element, 1) - cornerOf(mesh, element, 0);
  } else {
    const glm::dvec3 normal = glm::normalize(areaVectorOf(mesh, element));
    fibre -= glm::dot(fibre, normal) * normal;
  }
  const glm::vec3 unit = glm::length(fibre) > 1e-6 ? glm::normalize(fibre) : glm::dvec3(0);
  return {unit.x, unit.y, unit.z};
}

/// Of the largest kind of element.
double meanEdgeOfMesh(const IndexedMesh& mesh) {
  double sum = 0;
  double count = 0;
  for (const Element& element : mesh.elements) {
    if (element.size() <= mesh.dimensions()) continue;
    sum += meanEdgeOf(mesh, element);
    ++count;
  }
  return sum / count;
}

}  // namespace

Domain domainOfElements(MeshPlan plan, const FibreRule* uniform, std::vector<std::string>& notices) {
  const std::string task = "Preparing the mesh";
  reportProgress(task, 0);
  const std::map<std::int32_t, float> links = linksOf(plan);
  refineAsPlanned(plan, links, notices);
  reportProgress(task, 0.2);
  const std::vector<std::int32_t> sources = std::move(plan.tissue.sources);
  IndexedMesh::Renumbering renumbering;
  Domain domain;
  domain.mesh = std::make_shared<IndexedMesh>(
      Mesh{std::move(plan.tissue.points), std::move(plan.tissue.elements)}, renumbering);
  const IndexedMesh& mesh = *domain.mesh;
  domain.grid = gridRound(mesh.bounds(), meanEdgeOfMesh(mesh));
  placeInFileFrame(domain, plan.source.millimetres);
  for (const Point point : mesh.points)
    domain.radius = std::max(domain.radius, glm::distance(vectorOf(point), vectorOf(mesh.bounds().middle())));
  reportProgress(task, 0.7);

  MeshSource& source = plan.source;
  const std::size_t count = mesh.elements.size();
  source.elementOfSite.resize(count);
  domain.labels.resize(count);
  domain.fibres.resize(count);
  domain.sections.resize(count);
  domain.fileLabels.resize(plan.tags.empty() ? 0 : count);
#pragma omp parallel for
  for (std::size_t site = 0; site < count; ++site) {
    const Element& element = mesh.elements[site];
    const std::int32_t own = source.elementOfSite[site] =
        sources[static_cast<std::size_t>(renumbering.oldOfElement[site])];
    domain.labels[site] = plan.labels[static_cast<std::size_t>(own)];
    if (!plan.tags.empty()) domain.fileLabels[site] = plan.tags[static_cast<std::size_t>(own)];
    domain.sections[site] = element.size() == 2 && links.contains(own)
                                ? Section{0, links.at(own)}
                                : Section{bulkOf(element, plan), bulkOf(element, plan)};
    const Point centre = domain.positionOfSite(site);
    const double depth =
        mesh.bounds().sides().z > 0 ? (centre.z - mesh.bounds().low.z) / mesh.bounds().sides().z : 0.5;
    domain.fibres[site] = fibreWithin(mesh, element,
                                      plan.fibres ? source.fibreAt(*plan.fibres, site, centre)
                                                  : uniform->siteAt(depth).fibre.value_or(Direction()));
  }
  softenSlivers(domain, notices);

  FileMesh onFile{source.file, std::vector<std::int32_t>(source.file->points.size())};
  for (std::size_t node = 0; node < onFile.valueIndices.size(); ++node)
    onFile.valueIndices[node] =
        renumbering
            .newOfNode[plan.firstAtPlace.empty() ? node : static_cast<std::size_t>(plan.firstAtPlace[node])];
  onFile.addCurvedNodes(
      [&](Point place) { return domain.nodeNear(pointOf(vectorOf(place) * source.millimetres)); });
  domain.fileMesh = std::make_shared<FileMesh>(std::move(onFile));
  domain.source = std::move(source);
  domain.facts = {{"elements", static_cast<double>(count)}, {"mean_edge_mm", domain.grid.spacing}};
  if (plan.counts[2] > 0) domain.facts.emplace_back("volume_mm3", plan.measures[2]);
  if (!links.empty()) domain.facts.emplace_back("mesh/links", static_cast<double>(links.size()));
  reportProgress(task, 1);
  return domain;
}

}  // namespace rotorlab
