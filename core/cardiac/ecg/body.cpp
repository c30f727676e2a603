#include "core/cardiac/ecg/body.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/geometry/nearest_points.h"
#include "core/geometry/vectors.h"
#include "core/simulation/linked_files.h"

namespace rotorlab {
namespace {

Surface skinOfFile(const std::filesystem::path& file, double millimetres, const ShapeReaders& readers) {
  const MeshFile mesh = readers.meshes.mesh({file});
  Surface skin;
  for (const Point point : mesh.points) skin.points.push_back(pointOf(millimetres * vectorOf(point)));
  for (const Element& element : mesh.elements) {
    if (element.size() == 3) skin.triangles.push_back({element.node(0), element.node(1), element.node(2)});
  }
  if (skin.triangles.empty()) {
    for (const BoundaryFace& face : boundaryOf(mesh, elementsOfNodes(mesh)))
      skin.triangles.push_back({face.triangle.node(0), face.triangle.node(1), face.triangle.node(2)});
  }
  dropRepeatedFaces(skin);
  requireClosed(skin, file.string());
  return skin;
}

/// The left leg's electrode lies in front and to the side, so the way from it to the shoulders is only
/// roughly upwards. A file's own axis is taken if one is near.
void findAxesOfElectrodes(Body& body) {
  const auto snapped = [](glm::dvec3 direction) {
    const glm::dvec3 axis = glm::sign(direction) * glm::step(0.9, glm::abs(direction));
    return axis == glm::dvec3(0) ? direction : axis;
  };
  const auto placeOf = [&](std::size_t electrode) { return vectorOf(body.electrodes.at(electrode)); };
  const glm::dvec3 left = snapped(glm::normalize(placeOf(1) - placeOf(0)));
  const glm::dvec3 up = (placeOf(0) + placeOf(1)) / 2.0 - placeOf(2);
  const glm::dvec3 head = snapped(glm::normalize(up - glm::dot(up, left) * left));
  body.left = pointOf(left);
  body.head = pointOf(glm::normalize(head - glm::dot(head, left) * left));
}

void placeOwnTorso(Body& body, ParameterReader& reader, Scenario& scenario, const Domain& domain,
                   const ShapeReaders& readers) {
  if (!domain.isInFileFrame)
    throw InputError(reader.originOf("ecg.torso"),
                     "a torso from a file needs a heart whose places are in its frame: "
                     "the built-in one, or a file with tissue.frame = file.");
  const double millimetres = 1 / domain.placement.scale.x;
  body.skin = skinOfFile(locateFile(reader, scenario, "ecg.torso"), millimetres, readers);
  const std::string file = reader.declared().text("ecg.electrodes");
  if (file.empty())
    throw InputError(reader.originOf("ecg.torso"),
                     "a torso from a file needs ecg.electrodes, a table of their places.");
}

void readElectrodes(Body& body, const std::string& file, Scenario& scenario, const Domain& domain) {
  body.electrodes = parseElectrodes(scenario.attach(file), file);
  for (Point& place : body.electrodes) place = pointOf(vectorOf(place) / domain.placement.scale.x);
  findAxesOfElectrodes(body);
  if (!std::isfinite(body.head.x))
    throw InputError(file, "RA, LA and LL lie on one line, so they do not tell how the body stands.");
}

void fillTorso(Body& body, double spacing, const Domain& domain, const std::string& origin) {
  constexpr double mostCells = 3e7;
  const auto [low, high] = body.skin.bounds();
  const glm::dvec3 sides = vectorOf(high) - vectorOf(low);
  const std::string advice = fmt::format(
      "The torso is {:.4g} x {:.4g} x {:.4g} mm, from {}. It must have the frame and the unit of the heart.",
      sides.x, sides.y, sides.z, domain.nameOf(low));
  if (sides.x * sides.y * sides.z > mostCells * std::pow(spacing, 3))
    throw InputError(origin, "the torso has too many cells at this ecg.dx. " + advice);
  body.torso = std::make_shared<Torso>(body.skin, body.heart, spacing);
  for (std::size_t node = 0; node < domain.nodeCount(); ++node) {
    if (!body.torso->contains(domain.positionOf(node)))
      throw InputError(origin, fmt::format("the heart lies outside the torso at {}. {}",
                                           domain.nameOf(domain.positionOf(node)), advice));
  }
  const auto heightOf = [&](Point place) {
    return glm::dot(vectorOf(place) - vectorOf(body.heart), vectorOf(body.head));
  };
  glm::dvec4 sum(vectorOf(body.heart), 1);
  for (const Point cell : body.torso->places()) {
    if (std::abs(heightOf(cell)) < spacing) sum += glm::dvec4(vectorOf(cell), 1);
  }
  body.centre =
      pointOf(glm::dvec3(sum) / sum.w - heightOf(pointOf(glm::dvec3(sum) / sum.w)) * vectorOf(body.head));
}

/// Returns the spacing of the torso.
double declareConductors(ParameterReader& reader, const Domain& domain, Body& body) {
  const double spacing = reader.number(
      {"ecg.dx", "Torso's spacing", "mm", 8.0, 0.1, 20, "Of the cells on which the lead fields are solved."});
  body.conductivity = reader.number({"ecg.sigma", "Torso's conductivity", "S/m", 0.22, 0.001, 10,
                                     "It is the same throughout, heart and lungs included."});
  body.alongFibres = reader.number({"ecg.sigma_along", "Cells along", "S/m", 0.17, 0.001, 10,
                                    "The conductivity within the cells, along the fibres. It sets the size "
                                    "of the ECG, and not the speed of waves."});
  body.acrossFibres =
      reader.number({"ecg.sigma_across", "Cells across", "S/m", std::min(0.06, body.alongFibres), 0.001,
                     body.alongFibres, "The same across the fibres."});
  if (domain.atria) {
    constexpr double trueAtrialWall = 1.7;
    body.atrialShare = reader.number(
        {"ecg.atrial_share", "Atria's share", "×",
         std::min(1.0,
                  std::round(100 * trueAtrialWall / reader.declared().number("heart.atrial_wall")) / 100),
         0, 10,
         "Scales the atria's currents, since the grid needs thicker walls than the 1.7 mm that they stand "
         "for."});
  }
  reader.declare({.key = "ecg.map",
                  .label = "Body surface",
                  .initial = "off",
                  .help = "Maps the potential on the skin. The electrodes can be dragged on the map.",
                  .live = true,
                  .choices = {"off", "on"}});
  return spacing;
}

bool liesDeepIn(const Torso& torso, Point place) {
  constexpr double depth = 25;
  const glm::dmat3 steps(depth);
  return std::ranges::all_of(std::array{0, 1, 2}, [&](int axis) {
    return torso.contains(pointOf(vectorOf(place) + steps[axis])) &&
           torso.contains(pointOf(vectorOf(place) - steps[axis]));
  });
}

void checkElectrodes(const Body& body, const std::string& file, std::vector<std::string>& notices) {
  const NearestPoints cells(body.torso->places());
  for (std::size_t i = 0; i < body.electrodes.size(); ++i) {
    if (liesDeepIn(*body.torso, body.electrodes[i]))
      notices.push_back(
          fmt::format("In {}, the electrode {} lies deep inside the torso, and reads the potential there.",
                      file, electrodeNames[i]));
    const double gap = cells.to(body.electrodes[i]).distance;
    const std::string fault =
        fmt::format("the electrode {} lies {:.0f} mm outside the torso", electrodeNames[i], gap);
    if (gap > 30 + body.torso->spacing())
      throw InputError(file, fault + ". It must have the frame and the unit of the heart.");
    if (gap > 5 + body.torso->spacing())
      notices.push_back(fmt::format("In {}, {}, and reads the nearest skin.", file, fault));
  }
}

}  // namespace

Body::OnSkin Body::onSkin(Point place) const {
  const glm::dvec3 offset = vectorOf(place) - vectorOf(centre);
  const glm::dvec3 front = glm::cross(vectorOf(left), vectorOf(head));
  return {glm::degrees(std::atan2(glm::dot(offset, vectorOf(left)), glm::dot(offset, front))),
          glm::dot(offset, vectorOf(head))};
}

Point Body::placeOf(OnSkin spot) const {
  const double angle = glm::radians(spot.angle);
  const glm::dvec3 step =
      torso->spacing() / 8 *
      (std::sin(angle) * vectorOf(left) + std::cos(angle) * glm::cross(vectorOf(left), vectorOf(head)));
  glm::dvec3 place = vectorOf(centre) + spot.height * vectorOf(head);
  while (torso->contains(pointOf(place + step))) place += step;
  return pointOf(place);
}

std::pair<double, double> Body::heights() const {
  const auto reach = [this](double step) {
    double height = 0;
    while (torso->contains(pointOf(vectorOf(centre) + (height + step) * vectorOf(head)))) height += step;
    return height;
  };
  return {reach(-10), reach(10)};
}

std::shared_ptr<const Body> declareBody(ParameterReader& reader, Scenario& scenario, const Domain& domain,
                                        const ShapeReaders& readers) {
  if (!domain.ventricles && !reader.isGiven("ecg.torso") && !reader.suggested().contains("ecg.torso"))
    return nullptr;
  reader.beginGroup("ECG");
  const std::string torso =
      reader.text({.key = "ecg.torso",
                   .label = "Torso",
                   .initial = "none",
                   .help = "The body in which twelve leads are computed: the standard one, or a closed "
                           "surface in the frame and the unit of the heart.",
                   .choices = {"none", "standard"},
                   .fileExtensions = {".ply", ".stl", ".obj", ".vtp", ".vtk", ".vtu", ".msh"}});
  const std::string file =
      reader.text({.key = "ecg.electrodes",
                   .label = "Electrodes",
                   .initial = "",
                   .help = "A CSV file with the name, x, y and z of RA, LA, LL and V1 to V6, in the frame "
                           "and the unit of the heart. The standard torso has its own.",
                   .isText = true});
  const auto body = std::make_shared<Body>();
  const double spacing = declareConductors(reader, domain, *body);
  if (torso == "none") return nullptr;
  body->heart = domain.bounds().middle();
  if (torso != "standard") {
    placeOwnTorso(*body, reader, scenario, domain, readers);
  } else if (domain.ventricles) {
    body->skin = standardSkin(*domain.ventricles);
    body->electrodes = standardElectrodes(*domain.ventricles);
    body->left = domain.ventricles->alongBody({1, 0, 0});
    body->head = domain.ventricles->alongBody({0, 0, 1});
  } else {
    throw InputError(reader.originOf("ecg.torso"), std::string("the standard torso ") + needsVentricles);
  }
  if (!file.empty()) readElectrodes(*body, file, scenario, domain);
  fillTorso(*body, spacing, domain, reader.originOf("ecg.torso"));
  if (!file.empty()) checkElectrodes(*body, file, scenario.notices);
  return body;
}

}  // namespace rotorlab
