#include "core/cardiac/shapes/shape_parts.h"

#include <fmt/ranges.h>

#include <glm/glm.hpp>

#include "core/simulation/solver_parameters.h"

namespace rotorlab {

double declareLength(ParameterReader& reader, const std::string& name, const std::string& label,
                     double initial, const std::string& help) {
  return reader.number({"tissue." + name, label, "mm", initial, 0.01, 10'000, help});
}

double declareSpacing(ParameterReader& reader, double initial) {
  return reader.number(
      {"tissue.dx", "Node spacing", "mm", initial, 0.001, 5,
       "A coarse grid slows waves and makes spirals square. A fine one takes memory and time."});
}

double declareFibreAngle(ParameterReader& reader, bool live) {
  return reader.number({.key = "tissue.fibre_angle",
                        .label = "Fibre angle",
                        .unit = "°",
                        .minimum = -360,
                        .maximum = 360,
                        .help = "The direction of the fibres in the middle of the wall: anticlockwise from "
                                "the x axis, or in a round shape from its circumference.",
                        .live = live,
                        .sliderMinimum = -90,
                        .sliderMaximum = 90});
}

void declareAnisotropy(ParameterReader& reader, bool fileHasFibres, std::vector<std::string>& notices) {
  const double anisotropy =
      reader.number({.key = "tissue.anisotropy",
                     .label = "Anisotropy",
                     .initial = fileHasFibres ? 4.0 : 1.0,
                     .minimum = 1,
                     .maximum = 100,
                     .help = "Diffusion along the fibres divided by diffusion across them.",
                     .live = true,
                     .sliderMinimum = 1,
                     .sliderMaximum = 8});
  if (!fileHasFibres || reader.suggested().contains("tissue.speed_across") ||
      reader.isGiven("tissue.anisotropy") || reader.isGiven("tissue.speed_across") ||
      reader.isGiven("tissue.sigma_across"))
    return;
  if (reader.isGiven("tissue.speed")) {
    notices.emplace_back(
        "The shape has fibres, and without tissue.speed_across, waves run half as fast across them as "
        "along.");
    return;
  }
  notices.push_back(
      anisotropy == 1
          ? "The fibres of the shape's file have no effect while tissue.anisotropy is 1."
          : fmt::format("The shape has fibres, but no conductivities, so tissue.anisotropy is taken as "
                        "{}: waves run {:.2g} times as fast along the fibres as across them.",
                        anisotropy, std::sqrt(anisotropy)));
}

Periodicity declarePeriodicity(ParameterReader& reader, std::size_t dimensions) {
  const std::string axes =
      reader.text({.key = "tissue.periodic",
                   .label = "Periodic edges",
                   .initial = "none",
                   .help = "The axes along which a wave that leaves by one edge comes back by the other. A "
                           "periodic cable is a ring.",
                   .choices = dimensions == 1 ? std::vector<std::string>{"none", "x"}
                                              : std::vector<std::string>{"none", "x", "y", "xy"}});
  return {axes.starts_with('x'), axes.ends_with('y')};
}

Grid declareFlatGrid(ParameterReader& reader, Point extent, double usualSpacing,
                     const ShapeContext& context) {
  constexpr int fewest = 2;
  constexpr int most = 16384;
  const double dx = declareSpacing(reader, usualSpacing);
  const auto nodesAlong = [&](const char* key, double length) {
    const double nodes = std::round(length / dx);
    if (nodes >= fewest && nodes <= most) return static_cast<int>(nodes);
    throw InputError(
        reader.originOf("tissue.dx"),
        fmt::format("{} = {} mm with tissue.dx = {} mm gives {} nodes along that side. It takes {} to {}.",
                    key, length, dx, nodes, fewest, most));
  };
  Grid grid{nodesAlong("tissue.width", extent.x), extent.y == 0 ? 1 : nodesAlong("tissue.height", extent.y),
            dx, "mm"};
  requireHostMemory(reader.originOf("tissue.dx"), static_cast<double>(grid.nodeCount() * context.bytesANode),
                    fmt::format("{} x {} nodes", grid.nx, grid.ny),
                    "Raise tissue.dx or make the sheet smaller.");
  return grid;
}

Label declareMeaning(ParameterReader& reader, std::int32_t own, Label usual) {
  std::vector<std::string> meanings = {"outside", "tissue", "border", "scar"};
  if (own > label::scar && own < label::firstNamed) meanings.emplace_back("region");
  const std::string chosen =
      reader.text({.key = fmt::format("tissue.label.{}", own),
                   .label = fmt::format("Label {} is", own),
                   .initial = meanings[std::min<std::size_t>(usual, meanings.size() - 1)],
                   .help = "What this label of the shape's file stands for.",
                   .choices = meanings});
  return static_cast<Label>(chosen == "region" ? own
                                               : std::ranges::find(meanings, chosen) - meanings.begin());
}

void noteLabelsTakenAsTissue(const ParameterReader& reader, const std::vector<std::int32_t>& labels,
                             std::vector<std::string>& notices) {
  constexpr std::size_t mostListed = 24;
  const auto isGiven = [&](const char* prefix) { return !reader.givenKeys(prefix).empty(); };
  if (labels.size() < 2 ||
      std::ranges::any_of(std::array{"tissue.label.", "tissue.keep_labels", "region."}, isGiven))
    return;
  notices.push_back(
      fmt::format("The shape's file has the labels {}{}, and all are taken as plain tissue. tissue.label.N = "
                  "outside leaves one "
                  "out, and region.NAME.label = N gives it cells of its own.",
                  fmt::join(std::span(labels).first(std::min(labels.size(), mostListed)), ", "),
                  labels.size() > mostListed ? " and more" : ""));
}

FibreRule::FibreRule(ParameterReader& reader, double usualTurn)
    : angle_(declareFibreAngle(reader, false)),
      turn_(reader.number(
          {"tissue.fibre_turn", "Fibre turn", "°", usualTurn, -360, 360,
           "By how much the fibre angle falls from the inner or lower side of the wall to the other."})) {}

Site FibreRule::siteAt(double depth, glm::dvec3 first, glm::dvec3 second) const {
  const double angle = glm::radians(angle_ + turn_ * (0.5 - depth));
  const glm::dvec3 fibre = glm::normalize(std::cos(angle) * first + std::sin(angle) * second);
  // A fibre along an axis must be exactly so, or the stencil would grow for nothing.
  const auto part = [](double value) { return std::abs(value) < 1e-9 ? 0.0F : static_cast<float>(value); };
  return {label::tissue, Direction{part(fibre.x), part(fibre.y), part(fibre.z)}, depth};
}

}  // namespace rotorlab
