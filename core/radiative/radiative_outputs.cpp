#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "core/geometry/vectors.h"
#include "core/radiative/exact_slab.h"
#include "core/radiative/radiative.h"

namespace rotorlab {
namespace {

/// The nearest of 1, 2 and 5 times a power of ten, upwards (1) or downwards (-1), so that a colour bar holds
/// still.
double roundedOutwards(double value, int way) {
  const double power = std::pow(10.0, std::floor(std::log10(value)));
  const std::array digits = way > 0 ? std::array{1, 2, 5, 10} : std::array{10, 5, 2, 1};
  const auto* digit =
      std::ranges::find_if(digits, [&](int each) { return way * (each * power - value) > -0.02 * value; });
  return digit == digits.end() ? value : *digit * power;
}

void fitRange(FieldInfo& info, double lowest, double highest, double depth) {
  if (!(highest > 0) || !std::isfinite(highest)) return;
  info.maximum = roundedOutwards(highest, 1);
  info.minimum = std::min(roundedOutwards(std::max(lowest, depth * info.maximum), -1), info.maximum / 2);
}

Aid namesOfParts(const Grid& grid, const std::vector<Body>& bodies) {
  const Point far = grid.farCorner();
  Aid aid{.role = Aid::Role::Names,
          .markers = {{Marker::Shape::Dot, {0, 0, far.z}, 0, neutralColour, "Top: light escapes"},
                      {Marker::Shape::Dot, {0, 0, 0}, 0, neutralColour, "Bottom"}}};
  for (const Body& body : bodies)
    aid.markers.push_back(
        {Marker::Shape::Dot, body.centre, 0, neutralColour, body.isLamp() ? "Lamp" : "Cloud"});
  return aid;
}

}  // namespace

OutputData Radiative::output(const OutputSpec& spec, std::size_t index) {
  refreshMedium();
  return makeOutput(
      spec,
      [&](const GridOutput& grid) {
        const auto shown = static_cast<Shown>(index);
        return GridField{{solver_->field(shown), withPresentRange(shown, grid.fields.at(index)), overlay()},
                         solid()};
      },
      [&](const PlotOutput&) { return plot(index); }, [&](const TablesOutput&) { return tables(); },
      [&](const ArraysOutput&) { return cubes(); },
      [&](const AidOutput&) { return namesOfParts(lattice().grid, bodies_); });
}

FieldInfo Radiative::withPresentRange(Shown shown, FieldInfo info) const {
  if (shown == Shown::Extinction) {
    fitRange(info, extinctionRange_[0], extinctionRange_[1], 1e-13);
    return info;
  }
  double lowest = HUGE_VAL;
  double highest = 0;
  for (std::size_t k = 0; k < planes_.size(); ++k) {
    const double unit = shown == Shown::OverThermal ? layers_[k].thermal : 1;
    if (unit == 0) continue;
    lowest = std::min(lowest, planes_[k].lowestIntensity / unit);
    highest = std::max(
        highest, (shown == Shown::Source ? planes_[k].largestSource : planes_[k].highestIntensity) / unit);
  }
  fitRange(info, lowest, highest, 1e-4);
  return info;
}

Overlay Radiative::overlay() const {
  Overlay overlay;
  if (progress_.hasConverged) {
    overlay.caption = fmt::format("settled in {} iterations", convergence_.iterations());
  } else if (convergence_.iterations() > 0) {
    overlay.caption = fmt::format("still settling, by {:.2g} %", 100 * progress_.change);
  }
  for (const Body& body : bodies_)
    overlay.markers.push_back({Marker::Shape::Ring, body.centre, body.radius, body.isLamp() ? 0 : 1});
  return overlay;
}

std::shared_ptr<const Solid> Radiative::solid() {
  if (solid_) return solid_;
  const Grid& grid = lattice().grid;
  std::vector<std::int32_t> indices(grid.nodeCount());
  std::iota(indices.begin(), indices.end(), 0);
  solid_ = std::make_shared<Solid>(
      Solid{.materials = std::vector(grid.nodeCount(), Solid::Material::Plain),
            .valueIndices = std::make_shared<std::vector<std::int32_t>>(std::move(indices)),
            .radius = glm::length(vectorOf(grid.farCorner())) / 2,
            .cylinderRadius = std::hypot(grid.farCorner().x, grid.farCorner().y) / 2,
            .hasOwnOutline = false});
  return solid_;
}

/// For each plane, a slab's standard optical depth, or otherwise the mean optical depth below the top.
std::vector<double> Radiative::opticalDepths() const {
  std::vector<double> depths(layers_.size());
  for (std::size_t k = depths.size() - 1; k-- > 0;)
    depths[k] = depths[k + 1] + (lattice().heights[k + 1] - lattice().heights[k]) *
                                    (layers_[k].extinction + layers_[k + 1].extinction) / 2;
  for (std::size_t k = 0; problem_->mediumBuilder().isSlab() && k < depths.size(); ++k)
    depths[k] = problem_->mediumBuilder().standardDepth(parameters_, static_cast<int>(k));
  return depths;
}

Plot Radiative::profile() const {
  const std::vector<double> depths = opticalDepths();
  const bool spansDecades = depths[0] > 1000 * depths[depths.size() - 2];
  Plot plot{{"Optical depth", spansDecades},
            {"Plane mean", true},
            {{"J", depths, {}, 0, false, "Light J"}, {"S", depths, {}, 1, false, "Source S"}}};
  plot.y.shownTitle = "Mean over each layer";
  for (const PlaneTally& plane : planes_) {
    plot.curves[0].y.push_back(plane.meanIntensity);
    plot.curves[1].y.push_back(plane.source);
  }
  if (!bodies_.empty() || !problem_->mediumBuilder().hasExactAnswer(parameters_)) return plot;
  const ExactSlab exact(parameters_.number("medium.epsilon"));
  plot.curves.push_back({"Exact J", depths, {}, neutralColour, true});
  for (const double depth : depths)
    plot.curves.back().y.push_back(layers_[0].thermal * exact.meanIntensityAt(depth - depths.back()));
  return plot;
}

Raster Radiative::image() {
  constexpr double grazing = 1;  // Degrees; a horizontal ray would never leave the medium.
  const Grid& grid = lattice().grid;
  const double below = parameters_.number("image.zenith") - 90;
  const double zenith = 90 + std::copysign(std::max(std::abs(below), grazing), below);
  Raster raster{grid.nx,
                grid.ny,
                solver_->emergentImage(directionOf(zenith, parameters_.number("image.azimuth"))),
                {},
                {grid.nx * grid.spacing, grid.ny * grid.spacing},
                {.label = "Intensity"},
                true};
  fitRange(raster.info, 0, std::ranges::max(raster.values), 1);
  raster.info.minimum = 0;
  return raster;
}

Plot Radiative::plot(std::size_t index) {
  if (index == 0) return convergence_.plot(parameters_.number("solver.tolerance"));
  if (index == 1) return profile();
  return {
      .x = {"x (" + lattice().grid.unit + ")"}, .y = {"y (" + lattice().grid.unit + ")"}, .raster = image()};
}

std::vector<DataTable> Radiative::tables() {
  const std::vector<double> depths = opticalDepths();
  DataTable profile{"profile", {{"tau_std"}, {"J_over_B"}, {"S_over_B"}, {"z"}, {"J"}, {"S"}}, Series(6)};
  // Scripts may count on z being the second column in a medium that does not emit. Its ratios come last.
  const bool emits = std::ranges::any_of(layers_, [](const auto& layer) { return layer.thermal > 0; });
  const auto arrange = [&](auto& cells) {
    if (!emits) std::rotate(cells.begin() + 1, cells.begin() + 3, cells.end());
  };
  arrange(profile.columns);
  for (std::size_t k = depths.size(); k-- > 0;) {
    const double thermal = layers_[k].thermal > 0 ? layers_[k].thermal : std::nan("");
    const PlaneTally& plane = planes_[k];
    std::vector row = {depths[k],
                       plane.meanIntensity / thermal,
                       plane.source / thermal,
                       lattice().heights[k],
                       plane.meanIntensity,
                       plane.source};
    arrange(row);
    profile.rows.addRow(row);
  }
  DataTable emergent{"emergent", {{"x"}, {"y"}, {"intensity"}}, Series(3)};
  const std::vector<float> values = image().values;
  for (std::size_t column = 0; column < values.size(); ++column) {
    const NodeIndex at = lattice().grid.indexOf(column);
    const Point place = problem_->mediumBuilder().placement().toFile(lattice().grid.positionOf(at));
    emergent.rows.addRow({place.x, place.y, values[column]});
  }
  return {profile, emergent};
}

std::optional<Cubes> Radiative::cubes() {
  const std::string format = parameters_.text("output.format");
  if (format == "none") return std::nullopt;
  const Grid& grid = lattice().grid;
  const Placement& placement = problem_->mediumBuilder().placement();
  Cubes result{.spacing = {lattice().dx, lattice().dy,
                           (lattice().heights.back() - lattice().heights.front()) / (grid.nz - 1)},
               .heights = lattice().heights,
               .extension = "." + format,
               .needsDoubles = parameters_.text("solver.precision") == "double",
               .placement = {placement.origin, placement.axes},
               .lengthUnit = problem_->mediumBuilder().lengthUnit()};
  const auto add = [&](std::string name, std::vector<double> values) {
    result.arrays.push_back({std::move(name), {grid.nx, grid.ny, grid.nz}, std::move(values)});
  };
  add("J", solver_->read(stored::meanIntensity));
  add("S", solver_->read(stored::source));
  const std::vector<double> beam = solver_->moment(3);
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<double> flux = solver_->moment(axis);
    const double sense = vectorOf(placement.alongAxes({1, 1, 1}))[axis];
    for (std::size_t voxel = 0; voxel < flux.size(); ++voxel)
      flux[voxel] = sense * (flux[voxel] + vectorOf(medium_->sunDirection)[axis] * beam[voxel]);
    add(fmt::format("H{}", static_cast<char>('x' + axis)), std::move(flux));
  }
  add("extinction", medium_->extinction);
  if (!result.lengthUnit.empty()) result.arrays.back().unit = result.lengthUnit + "-1";
  add("epsilon", medium_->epsilon);
  add("B", medium_->thermal);
  return result;
}

Statistics Radiative::statistics() const {
  Statistics result = solver_->statistics();
  result.method = fmt::format("{}, {} directions, {}", parameters_.text("solver.formal"),
                              problem_->rays().size(), result.method);
  result.nodes = lattice().grid.nodeCount();
  result.updates = updates_;
  result.shortfall = shortfall();
  const Budget& budget = progress_.budget;
  result.results = {{"iterations", progress_.iterations}, {"change", progress_.change},
                    {"S_top", planes_.back().source},     {"J_min", lowestIntensity()},
                    {"budget/H_bottom", budget.bottom},   {"budget/H_top", budget.top},
                    {"budget/absorbed", budget.absorbed}, {"budget/error_share", budget.errorShare()}};
  return result;
}

}  // namespace rotorlab
