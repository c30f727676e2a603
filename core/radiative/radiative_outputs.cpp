#include <fmt/core.h>

#include <algorithm>
#include <numbers>

#include "core/geometry/vectors.h"
#include "core/radiative/colour_range.h"
#include "core/radiative/medium/physical_units.h"
#include "core/radiative/radiative.h"
#include "core/simulation/agenda.h"
#include "core/simulation/solid_box.h"

namespace rotorlab {
namespace {

Aid namesOfParts(const Grid& grid, const std::vector<Body>& bodies, bool isOpen) {
  const Point far = grid.farCorner();
  Aid aid{.role = Aid::Role::Names,
          .markers = {{Marker::Shape::Dot, {0, 0, far.z}, 0, neutralColour, "Top: light escapes"},
                      {Marker::Shape::Dot, {0, 0, 0}, 0, neutralColour, "Bottom"}}};
  if (isOpen)
    aid.markers = {{Marker::Shape::Dot, {far.x, 0, far.z}, 0, neutralColour, "Light escapes on all sides"}};
  for (const Body& body : bodies)
    aid.markers.push_back(
        {Marker::Shape::Dot, body.centre, 0, neutralColour, body.isLamp() ? "Lamp" : "Cloud"});
  return aid;
}

using NamedColumns = std::vector<std::pair<std::string, std::vector<double>>>;

DataTable tableOfColumns(const std::string& name, const NamedColumns& columns) {
  DataTable table{name, {}, Series(columns.size())};
  for (const auto& column : columns) table.columns.push_back({column.first});
  std::vector<double> row(columns.size());
  for (std::size_t i = 0; i < columns[0].second.size(); ++i) {
    std::ranges::transform(columns, row.begin(), [i](const auto& column) { return column.second[i]; });
    table.rows.addRow(row);
  }
  return table;
}

}  // namespace

void Radiative::planResults(const Agenda& agenda) {
  plansLimb_ = agenda.switchesOn("output.limb_darkening");
}

OutputData Radiative::output(const OutputSpec& spec, std::size_t index) {
  refreshMedium();
  return makeOutput(
      spec,
      [&](const GridOutput& grid) {
        const auto shown = static_cast<Shown>(index);
        return GridField{{solver_->field(shown), withPresentRange(shown, grid.fields.at(index)), overlay()},
                         solid()};
      },
      [&](const PlotOutput& declared) { return plot(declared.name); },
      [&](const TablesOutput&) { return tables(); }, [&](const ArraysOutput&) { return cubes(); },
      [&](const AidOutput&) { return namesOfParts(lattice().grid, bodies_, lattice().isOpen); });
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
    overlay.caption = fmt::format("settled in {} iteration{}", convergence_.iterations(),
                                  convergence_.iterations() == 1 ? "" : "s");
  } else if (convergence_.iterations() > 0) {
    overlay.caption = fmt::format("still settling, by {:.2g} %", 100 * progress_.change);
  }
  for (const Body& body : bodies_)
    overlay.markers.push_back({Marker::Shape::Ring, body.centre, body.radius, body.isLamp() ? 0 : 1});
  return overlay;
}

std::shared_ptr<const Solid> Radiative::solid() {
  if (!solid_) solid_ = std::make_shared<Solid>(solidBox(lattice().grid));
  return solid_;
}

/// For each plane, a slab's standard optical depth, or otherwise the mean optical depth below the top.
std::vector<double> Radiative::opticalDepths() const {
  std::vector<double> depths(layers_.size());
  for (std::size_t k = depths.size() - 1; k-- > 0;)
    depths[k] = depths[k + 1] + (lattice().heights[k + 1] - lattice().heights[k]) *
                                    (layers_[k].extinction + layers_[k + 1].extinction) / 2;
  for (std::size_t k = 0; builder().isSlab() && k < depths.size(); ++k)
    depths[k] = builder().standardDepth(parameters_, static_cast<int>(k));
  return depths;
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
  Observer seen = observer();
  std::vector all = {profile, emergentTable(seen)};
  if (builder().isSphere()) {
    const std::vector<Curve> curves = radialProfile().curves;
    all.push_back(tableOfColumns("radial_profile",
                                 {{"r_over_R", curves[0].x}, {"J", curves[0].y}, {"S", curves[1].y}}));
  }
  if (builder().hasLine()) {
    auto [offsets, intensities] = seen.spectrum();
    NamedColumns columns = {{"x", offsets}, {"intensity", intensities}};
    if (const double width = dopplerWidthOf(parameters_); !std::isnan(width)) {
      for (double& offset : offsets) offset = parameters_.number("medium.wavelength") + width * offset;
      columns.emplace_back("wavelength_nm", offsets);
    }
    all.push_back(tableOfColumns("spectrum", columns));
  }
  if (plansLimb_) {
    const auto [mus, intensities] = seen.limbDarkening();
    std::vector<double> exact(mus.size(), NAN);
    if (const ExactAnswer* answer = exactAnswer())
      std::ranges::transform(mus, exact.begin(),
                             [&](double mu) { return answer->emergentIntensity(mu, seen.band()); });
    std::vector<double> resolved(mus.size());
    std::ranges::transform(mus, resolved.begin(), [&](double mu) { return seen.resolves(mu) ? 1 : 0; });
    all.push_back(
        tableOfColumns("limb_darkening",
                       {{"mu", mus}, {"intensity", intensities}, {"exact", exact}, {"resolved", resolved}}));
  }
  return all;
}

DataTable Radiative::emergentTable(Observer& observer) const {
  DataTable table{"emergent", {{"x"}, {"y"}, {"intensity"}}, Series(3)};
  const Raster raster = observer.image();
  for (std::size_t pixel = 0; pixel < raster.values.size(); ++pixel) {
    const auto [row, column] = std::div(static_cast<int>(pixel), raster.width);
    const Point place = lattice().isOpen
                            ? Point{std::lerp(raster.low.x, raster.high.x, (column + 0.5) / raster.width),
                                    std::lerp(raster.low.y, raster.high.y, (row + 0.5) / raster.height)}
                            : builder().placement().toFile(lattice().grid.positionOf({column, row}));
    table.rows.addRow({place.x, place.y, raster.values[pixel]});
  }
  return table;
}

std::optional<Cubes> Radiative::cubes() {
  const std::string format = parameters_.text("output.format");
  if (format == "none") return std::nullopt;
  const Grid& grid = lattice().grid;
  const Placement& placement = builder().placement();
  Cubes result{.spacing = {lattice().dx, lattice().dy,
                           (lattice().heights.back() - lattice().heights.front()) / (grid.nz - 1)},
               .heights = lattice().heights,
               .extension = "." + format,
               .needsDoubles = parameters_.text("solver.precision") == "double",
               .placement = {placement.origin, placement.axes},
               .lengthUnit = builder().lengthUnit()};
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
  if (lattice().isOpen) result.results.emplace_back("budget/H_sides", budget.sides);
  if (builder().hasDisc() && !builder().hasLine()) {
    // The flux over pi is 4 H, and the budget is for each area of the top.
    const Point far = lattice().grid.farCorner();
    result.results.emplace_back("surface_flux_over_pi",
                                progress_.hasConverged
                                    ? -budget.absorbed * far.x * far.y /
                                          (std::numbers::pi * std::pow(builder().radiusOf(parameters_), 2))
                                    : NAN);
  }
  if (hasPhysicalUnits(parameters_))
    result.results.emplace_back("intensity_unit", intensityUnitOf(parameters_));
  return result;
}

}  // namespace rotorlab
