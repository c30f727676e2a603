#include "core/simulation/named_views.h"

#include <cmath>

#include "core/geometry/vectors.h"

namespace rotorlab {
namespace {

double inTidyDegrees(double radians) {
  return std::round(10 * glm::degrees(radians)) / 10 + 0.0;
}

}  // namespace

Point directionFromAngles(double yaw, double pitch) {
  const double level = std::cos(glm::radians(pitch));
  return {level * std::sin(glm::radians(yaw)), -level * std::cos(glm::radians(yaw)),
          std::sin(glm::radians(pitch))};
}

std::pair<double, double> reachAlong(const Grid& grid, Point direction) {
  const glm::dvec3 parts = vectorOf(grid.extent()) * vectorOf(direction);
  return {glm::dot(glm::min(parts, 0.0), glm::dvec3(1)), glm::dot(glm::max(parts, 0.0), glm::dvec3(1))};
}

Settings viewFrom(Point side, Point up) {
  const double yaw = std::atan2(side.x, 0.0 - side.y);
  const glm::dvec3 right(std::cos(yaw), std::sin(yaw), 0);
  const double roll =
      std::atan2(glm::dot(vectorOf(up), right), glm::dot(vectorOf(up), glm::cross(vectorOf(side), right)));
  return {{"yaw", {inTidyDegrees(yaw)}},
          {"pitch", {inTidyDegrees(std::atan2(side.z, std::hypot(side.x, side.y)))}},
          {"roll", {inTidyDegrees(roll)}},
          {"cut", {"off"}},
          {"zoom", {1.0}},
          {"centre_x", {0.5}},
          {"centre_y", {0.5}}};
}

Settings cutViewFrom(Point side, Point up, const Grid& grid, Point through) {
  Settings view = viewFrom(side, up);
  const auto [least, greatest] = reachAlong(grid, side);
  const double distance = glm::dot(vectorOf(through) - vectorOf(grid.origin), vectorOf(side));
  view["cut"] = {"oblique"};
  view["cut_yaw"] = view["yaw"];
  view["cut_pitch"] = view["pitch"];
  view["cut_at"] = {std::clamp(std::round(1000 * (distance - least) / (greatest - least)) / 1000, 0.0, 1.0)};
  return view;
}

std::vector<NamedView> namedViewsOf(const Description& description) {
  if (!description.presentation.namedViews.empty()) return description.presentation.namedViews;
  return {{"front", "Front", viewFrom({0, -1, 0}, {0, 0, 1})},
          {"side", "Side", viewFrom({1, 0, 0}, {0, 0, 1})},
          {"top", "Top", viewFrom({0, 0, 1}, {0, 1, 0})}};
}

}  // namespace rotorlab
