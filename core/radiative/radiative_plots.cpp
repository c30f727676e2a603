#include <fmt/core.h>

#include "core/geometry/vectors.h"
#include "core/radiative/colour_range.h"
#include "core/radiative/medium/physical_units.h"
#include "core/radiative/radiative.h"

namespace rotorlab {
namespace {

std::string withUnit(const std::string& title, const std::string& unit) {
  return unit.empty() ? title : fmt::format("{} ({})", title, unit);
}

template <typename Exact>
Curve exactCurve(const char* label, const std::vector<double>& places, const Exact& valueAt) {
  Curve curve{label, places, places, neutralColour, true};
  std::ranges::transform(places, curve.y.begin(), valueAt);
  return curve;
}

}  // namespace

const ExactAnswer* Radiative::exactAnswer() {
  if (!exact_) exact_ = bodies_.empty() ? ExactAnswer::of(builder(), parameters_) : std::nullopt;
  const std::optional<ExactAnswer>& answer = *exact_;
  return answer ? &*answer : nullptr;
}

Plot Radiative::plot(const std::string& name) {
  if (name == "Convergence") return convergence_.plot(parameters_.number("solver.tolerance"));
  if (!plots_.contains(name)) {
    const std::map<std::string, Plot (Radiative::*)()> makers = {
        {"Profile", builder().isSphere() ? &Radiative::radialProfile : &Radiative::profile},
        {"Image", &Radiative::image},
        {"Spectrum", &Radiative::spectrum},
        {"Limb darkening", &Radiative::limbDarkening}};
    plots_[name] = (this->*makers.at(name))();
  }
  return plots_.at(name);
}

Plot Radiative::profile() {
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
  if (const ExactAnswer* exact = exactAnswer())
    plot.curves.push_back(
        exactCurve("Exact J", depths, [&](double depth) { return exact->profileAt(depth - depths.back()); }));
  return plot;
}

/// Means over shells that are half a voxel thick, out to the nearest side of the box. Empty space has no S.
Plot Radiative::radialProfile() {
  const Grid& grid = lattice().grid;
  const double radius = builder().radiusOf(parameters_);
  const std::vector<double> intensity = solver_->read(stored::meanIntensity);
  const std::vector<double> source = solver_->read(stored::source);
  std::vector sums(static_cast<std::size_t>(std::min({grid.nx, grid.ny, grid.nz})), glm::dvec4(0));
  refreshMedium();
  double farthestGas = 0;
  forEachNodeOf(grid, [&](glm::ivec3 at, std::size_t voxel) {
    const double distance =
        glm::distance(vectorOf(grid.positionOf(nodeOf(at))), vectorOf(builder().middle()));
    const auto shell = static_cast<std::size_t>(std::lround(2 * distance / grid.spacing));
    if (shell >= sums.size()) return;
    sums[shell] += glm::dvec4(distance / radius, intensity[voxel], source[voxel], 1);
    if (medium_->extinction[voxel] > 0) farthestGas = std::max(farthestGas, distance / radius);
  });
  std::erase_if(sums, [](glm::dvec4 sum) { return sum.w == 0; });
  Plot plot{{"Distance from the centre (radii)"},
            {"Shell mean"},
            {{"J", {}, {}, 0, false, "Light J"}, {"S", {}, {}, 1, false, "Source S"}}};
  plot.y.shownTitle = "Mean over each shell";
  for (const glm::dvec4 sum : sums) {
    for (Curve& curve : plot.curves) curve.x.push_back(sum.x / sum.w);
    plot.curves[0].y.push_back(sum.y / sum.w);
    plot.curves[1].y.push_back(sum.x / sum.w <= farthestGas + 1e-9 ? sum.z / sum.w : NAN);
  }
  if (const ExactAnswer* exact = exactAnswer()) {
    std::vector<double> inside = plot.curves[0].x;
    std::erase_if(inside, [](double share) { return share > 1; });
    plot.curves.push_back(
        exactCurve("Exact S", inside, [&](double share) { return exact->profileAt(share); }));
  }
  return plot;
}

Plot Radiative::image() {
  Raster raster = observer().image();
  raster.info = {.label = builder().hasLine()
                              ? fmt::format("Intensity at x = {:.3g}", parameters_.number("image.frequency"))
                              : "Intensity"};
  fitRange(raster.info, 0, std::ranges::max(raster.values), 1);
  raster.info.minimum = 0;
  if (!lattice().isOpen)
    return {.x = {withUnit("x", lattice().grid.unit)},
            .y = {withUnit("y", lattice().grid.unit)},
            .raster = raster};
  const std::string unit = builder().extension().empty() ? lattice().grid.unit : builder().lengthUnit();
  return {.x = {withUnit("Across", unit)}, .y = {withUnit("Up", unit)}, .raster = raster};
}

Plot Radiative::spectrum() {
  // Damping wings go on for hundreds of widths, and would squeeze the core into one stroke.
  constexpr double widestShown = 25;
  Observer seen = observer();
  const Observer::Samples samples = seen.spectrum();
  Plot plot{{"Doppler widths from the centre, x"},
            {withUnit("Spectrum", intensityUnitOf(parameters_))},
            {{"Seen"}}};
  for (std::size_t i = 0; i < samples.places.size(); ++i) {
    if (std::abs(samples.places[i]) > widestShown) continue;
    plot.curves[0].x.push_back(samples.places[i]);
    plot.curves[0].y.push_back(samples.intensities[i]);
  }
  if (const ExactAnswer* exact = exactAnswer(); exact != nullptr && seen.direction().z > 0) {
    const SpectralLine line(parameters_);
    plot.curves.push_back(exactCurve("Exact", plot.curves[0].x, [&](double offset) {
      return exact->emergentIntensity(seen.direction().z, line.bandAt(offset));
    }));
  }
  const double chosen = parameters_.number("image.frequency");
  plot.curves.push_back({"Image", {chosen, chosen}, {0, std::ranges::max(plot.curves[0].y)}, 2, true});
  if (const double width = dopplerWidthOf(parameters_); width > 0) {
    plot.x.title = fmt::format("pm from {:g} nm", parameters_.number("medium.wavelength"));
    for (Curve& curve : plot.curves)
      std::ranges::transform(curve.x, curve.x.begin(), [&](double offset) { return 1000 * width * offset; });
  }
  return plot;
}

Plot Radiative::limbDarkening() {
  if (parameters_.text("output.limb_darkening") == "off") return {};
  Observer seen = observer();
  const bool hasDisc = builder().hasDisc();
  const auto [mus, intensities] = seen.limbDarkening(hasDisc);
  Plot plot{{"Cosine of the slant, µ"},
            {withUnit("Limb darkening", intensityUnitOf(parameters_))},
            {{"Seen", mus, intensities}}};
  plot.y.includesZero = true;
  if (const ExactAnswer* exact = exactAnswer())
    plot.curves.push_back(
        exactCurve("Exact", mus, [&](double mu) { return exact->emergentIntensity(mu, seen.band()); }));
  if (!hasDisc) return plot;
  plot.x.title = "From the disc's centre (radii)";
  for (Curve& curve : plot.curves)
    std::ranges::transform(mus, curve.x.begin(), [](double mu) { return std::sqrt(1 - mu * mu); });
  return plot;
}

}  // namespace rotorlab
