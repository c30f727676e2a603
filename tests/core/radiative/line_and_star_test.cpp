#include <fmt/core.h>

#include <numbers>

#include "core/radiative/exact/exact_slab.h"
#include "core/radiative/exact/exact_sphere.h"
#include "core/radiative/medium/physical_units.h"
#include "tests/support/media.h"

namespace rotorlab {
namespace {

std::unique_ptr<Run> converged(const std::string& scenario, const std::string& changes,
                               const std::vector<Event>& events = {}) {
  auto run = startRun(experimentOf(scenario, changes, events), testDevice());
  run->advanceTo(200);
  EXPECT_TRUE(run->isOver()) << changes;
  return run;
}

Table namedTable(Run& run, const std::string& name) {
  const std::vector<DataTable> tables = tablesOf(run);
  const DataTable& table =
      tables.at(static_cast<std::size_t>(std::ranges::find(tables, name, &DataTable::name) - tables.begin()));
  return tableOf(table.columns, table.rows);
}

/// A column at a value of another, which rises. With `inLogarithms`, a power law joins the rows.
double columnAt(const Table& table, const std::string& column, const std::string& across, double place,
                bool inLogarithms = false) {
  const std::vector<double>& x = table.at(across);
  const std::vector<double>& y = table.at(column);
  const auto high = static_cast<std::size_t>(std::upper_bound(x.begin() + 1, x.end() - 1, place) - x.begin());
  const std::size_t low = high - 1;
  return inLogarithms
             ? y[low] * std::pow(y[high] / y[low], std::log(place / x[low]) / std::log(x[high] / x[low]))
             : std::lerp(y[low], y[high], (place - x[low]) / (x[high] - x[low]));
}

struct AvrettHummer {
  const char* changes;
  std::vector<double> source;     ///< At optical depths of 0, 1, 10 and so on.
  std::vector<double> intensity;  ///< Straight up, at x = 0, 1, 2, 2.5, 3 and 3.5.
};

void expectLineAsTabulated(const AvrettHummer& row, int planes, double tolerance) {
  SCOPED_TRACE(fmt::format("{}, {} planes", row.changes, planes));
  const auto run =
      converged("line-slab", fmt::format("grid.nx=1 grid.ny=1 grid.nz={} {}", planes, row.changes));
  const Table profile = namedTable(*run, "profile");
  const Table spectrum = namedTable(*run, "spectrum");
  const Curve exact = plotsOf(*run).at(1).curves.at(2);
  const double epsilon = run->parameters().number("medium.epsilon");
  for (std::size_t i = 0; i < row.source.size(); ++i) {
    const double depth = i == 0 ? 1e-4 : std::pow(10.0, static_cast<double>(i) - 1);
    EXPECT_NEAR(columnAt(profile, "S_over_B", "tau_std", depth, true) / row.source[i], 1, tolerance) << depth;
    const Table ofChart = {{"tau", {exact.x.rbegin(), exact.x.rend()}},
                           {"J", {exact.y.rbegin(), exact.y.rend()}}};
    EXPECT_NEAR(std::lerp(columnAt(ofChart, "J", "tau", depth, true), 1, epsilon) / row.source[i], 1, 0.01)
        << depth;
  }
  for (std::size_t i = 0; i < row.intensity.size(); ++i)
    EXPECT_NEAR(columnAt(spectrum, "intensity", "x", std::array{0.0, 1.0, 2.0, 2.5, 3.0, 3.5}.at(i)) /
                    row.intensity[i],
                1, tolerance)
        << i;
  EXPECT_EQ(noticesOf(*run), "");
}

TEST(SpectralLine, MatchesTheSlabOfAvrettAndHummer) {
  const std::vector<AvrettHummer> rows = {
      {"medium.epsilon=1e-2",
       {0.1, 0.1639, 0.4175, 0.8672, 0.9902, 0.9992, 0.9999},
       {0.1884, 0.2741, 0.7409, 0.9454, 0.9947, 0.9997}},
      {"medium.epsilon=1e-4",
       {0.01, 0.01676, 0.04808, 0.1727, 0.5171, 0.9085, 0.9925},
       {0.01967, 0.03027, 0.1488, 0.4248, 0.8413, 0.9870}},
      {"medium.epsilon=1e-6", {0.001, 0.001677, 0.004828, 0.01782, 0.06336, 0.2098, 0.5717}, {}},
      {"medium.epsilon=1e-4 line.profile=voigt",
       {0.01, 0.01674, 0.04765, 0.1638, 0.4119, 0.6089, 0.7721},
       {}}};
  for (const AvrettHummer& row : rows) {
    expectLineAsTabulated(row, 65, 0.03);
    expectLineAsTabulated(row, 193, 0.01);
  }
}

TEST(SpectralLine, TheImageIsTheSpectrumAtItsFrequency) {
  const auto run = converged("line-slab", "grid.nx=2 grid.ny=2");
  run->post(eventAt(0, "set", "image.frequency=-2.5"));
  EXPECT_TRUE(run->isOver());
  EXPECT_NEAR(namedTable(*run, "emergent").at("intensity")[3], 0.4248, 0.005);
}

// Absorption alone gives Eddington and Barbier's I = B at an optical depth of 1. Atoms that only scatter see
// half of B at the surface of a far stronger continuum.
TEST(SpectralLine, AContinuumActsAsItShould) {
  const std::string slab = "grid.nx=1 grid.ny=1 grid.nz=193 line.continuum=0.01 ";
  const Table spectrum =
      namedTable(*converged("line-slab", slab + "medium.epsilon=1 medium.gradient=0.015"), "spectrum");
  for (const double x : {0.0, 2.0, 4.0})
    EXPECT_NEAR(columnAt(spectrum, "intensity", "x", x),
                1 + 0.015 / (0.01 + std::exp(-x * x) * std::numbers::inv_sqrtpi), 0.01);
  EXPECT_LT(numberOf(*converged("line-slab", slab + "medium.epsilon=0"), "budget/error_share"), 0.01);
  EXPECT_NEAR(
      numberOf(*converged("line-slab", slab + "medium.epsilon=0 line.continuum=1000 medium.tau_top=1e-7"),
               "S_top"),
      0.5, 0.001);
}

struct SphereRow {
  double opticalRadius;
  double epsilon;
  std::array<double, 3> inside;  ///< J without scattering, and else S, at 0, 0.5 and 0.9 radii.
  double outside;                ///< J at 1.2 radii, or S on the surface.
  double flux;
};

void expectSphereAsTabulated(const SphereRow& row) {
  SCOPED_TRACE(row.flux);
  const auto run = converged(
      "star", fmt::format("medium.optical_radius={} medium.epsilon={}", row.opticalRadius, row.epsilon));
  const Table profile = namedTable(*run, "radial_profile");
  const ExactSphere exact(row.opticalRadius, row.epsilon);
  for (std::size_t i = 0; i < 3; ++i) {
    const double radius = std::array{0.0, 0.5, 0.9}.at(i);
    EXPECT_NEAR(columnAt(profile, row.epsilon == 1 ? "J" : "S", "r_over_R", radius) / row.inside[i], 1, 0.04)
        << radius;
    EXPECT_NEAR(exact.sourceAt(radius), row.epsilon == 1 ? 1 : row.inside[i], 3e-4) << radius;
  }
  EXPECT_NEAR((row.epsilon == 1 ? columnAt(profile, "J", "r_over_R", 1.2) : exact.sourceAt(1)) / row.outside,
              1, row.epsilon == 1 ? 0.06 : 0.003);
  EXPECT_NEAR(numberOf(*run, "surface_flux_over_pi") / row.flux, 1, 0.02);
  EXPECT_LT(numberOf(*run, "budget/error_share"), 0.02);
  const Table limb = namedTable(*run, "limb_darkening");
  for (std::size_t i = 0; limb.at("mu")[i] >= 0.4; ++i)
    EXPECT_NEAR(limb.at("intensity")[i] / limb.at("exact")[i], 1, 0.05);
}

TEST(Star, MatchesTheIntegralEquationOfASphere) {
  expectSphereAsTabulated({1, 1, {0.6321, 0.5816, 0.4101}, 0.1513, 0.7030});
  expectSphereAsTabulated({4, 1, {0.9817, 0.9553, 0.7480}, 0.2146, 0.9688});
  expectSphereAsTabulated({4, 0.1, {0.6324, 0.5588, 0.3466}, 0.2283, 0.3406});
  expectSphereAsTabulated({10, 0.01, {0.4088, 0.3327, 0.1394}, 0.0546, 0.1062});
}

TEST(Star, HasTheSameDiscFromEveryDirection) {
  const auto run = converged("star", "medium.optical_radius=1 medium.epsilon=1");
  for (const char* direction : {"image.zenith=0", "image.zenith=90 image.azimuth=0",
                                "image.zenith=55 image.azimuth=33", "image.zenith=180"}) {
    run->post(eventAt(0, "set", direction));
    const Table image = namedTable(*run, "emergent");
    double worst = 0;
    for (std::size_t pixel = 0; pixel < image.at("x").size(); ++pixel) {
      const double b = std::hypot(image.at("x")[pixel], image.at("y")[pixel]) / 0.4;
      if (b < 0.9 || b > 1.15)
        worst = std::max(worst, std::abs(image.at("intensity")[pixel] - 1 +
                                         std::exp(-2 * std::sqrt(std::max(0.0, 1 - b * b)))));
    }
    EXPECT_LT(worst, 0.01) << direction;
  }
  EXPECT_EQ(noticesOf(*run), "");
}

TEST(Star, ItsTablesSayWhereTheyAreNotToBeTrusted) {
  const auto run = converged("star", "medium.optical_radius=1");
  const Table limb = namedTable(*run, "limb_darkening");
  for (std::size_t row = 0; row < limb.at("mu").size(); ++row) {
    EXPECT_EQ(limb.at("resolved")[row], limb.at("mu")[row] > 0.32) << row;
    if (limb.at("resolved")[row] == 0) continue;
    EXPECT_NEAR(limb.at("intensity")[row] / limb.at("exact")[row], 1, 0.03) << row;
  }
  const Table shells = namedTable(*run, "radial_profile");
  EXPECT_GT(columnAt(shells, "S", "r_over_R", 1), 0);
  EXPECT_TRUE(std::isnan(shells.at("S").back()));
}

TEST(Star, TheCameraHasZUpwardsAndIsNotMirrored) {
  const auto run = converged("star",
                             "grid.nx=21 grid.ny=21 grid.nz=21 medium.source=0 medium.optical_radius=0.01 "
                             "image.zenith=90 image.azimuth=270",
                             {eventAt(0, "lamp", "x=0.8 y=0.5 z=0.7")});
  const Table image = namedTable(*run, "emergent");
  const auto brightest = static_cast<std::size_t>(std::ranges::max_element(image.at("intensity")) -
                                                  image.at("intensity").begin());
  EXPECT_NEAR(image.at("x")[brightest], 0.3, 0.025);
  EXPECT_NEAR(image.at("y")[brightest], 0.2, 0.025);
}

TEST(OpenSides, AGlowingCubeLosesAsMuchByEachFaceAndHasTheExactLightInItsMiddle) {
  const auto run =
      converged("slab",
                "medium.shape=uniform medium.sides=open medium.source=1 medium.epsilon=1 medium.thickness=2 "
                "grid.nx=41 grid.ny=41 grid.nz=41 rays.polar=8 rays.azimuths=16");
  EXPECT_NEAR(numberOf(*run, "budget/H_sides") / numberOf(*run, "budget/H_top"), 4, 0.15);
  EXPECT_LT(numberOf(*run, "budget/error_share"), 0.03);
  // Over the directions through one face, which is one optical depth away.
  double expected = 0;
  for (const auto [u, across] : gaussLegendre(8)) {
    for (const auto [v, up] : gaussLegendre(8))
      expected += 6 * across * up / std::numbers::pi * (1 - std::exp(-std::hypot(1, u, v))) /
                  std::pow(std::hypot(1, u, v), 3);
  }
  const std::vector<float> light = potentialsOf(*run);
  EXPECT_NEAR(light[light.size() / 2], expected, 0.005);
  EXPECT_THAT(refusalOf([] { experimentOf("star", "solver.formal=characteristics"); }),
              HasSubstr("medium.sides = periodic"));
}

TEST(LimbDarkening, OfASlabAndOfAGreyStarIsAsTabulated) {
  const std::string slab = "grid.nx=1 grid.ny=1 grid.nz=193 rays.polar=8 output.limb_darkening=on ";
  const Table scattering = namedTable(*converged("slab", slab), "limb_darkening");
  const Table grey =
      namedTable(*converged("slab", slab + "medium.epsilon=1e-8 medium.gradient=1000 medium.tau_bottom=1e6"),
                 "limb_darkening");
  for (const auto& [row, ofSlab, ofStar] :
       {std::tuple{0U, 0.2473, 1.0},
        {10U, 0.1849, 0.6922},  // NOLINT(modernize-use-std-numbers): it is not ln 2.
        {16U, 0.1400, 0.4988},
        {19U, 0.1126, 0.3909}}) {
    for (const auto& [column, tolerance] : {std::pair{"intensity", 0.01}, {"exact", 0.001}}) {
      EXPECT_NEAR(scattering.at(column)[row] / ofSlab, 1, tolerance) << column;
      EXPECT_NEAR(grey.at(column)[row] / grey.at(column)[0] / ofStar, 1, tolerance) << column;
    }
  }
}

TEST(PhysicalUnits, PlancksLawSumsToStefansAndPeaksAtWiensWavelength) {
  double sum = 0;
  for (int wavelength = 10; wavelength < 100'000; wavelength += 10) sum += 10 * planck(5772, wavelength);
  EXPECT_NEAR(sum / planck(5772, 0), 1, 1e-4);
  // The Sun's nominal luminosity over its surface.
  EXPECT_NEAR(std::numbers::pi * planck(5772, 0) / (3.828e33 / (4 * std::numbers::pi * 6.957e10 * 6.957e10)),
              1, 1e-4);
  EXPECT_GT(planck(5772, 502), std::max(planck(5772, 500), planck(5772, 504)));
}

TEST(PhysicalUnits, ThePapersSlabIsTheRelativeOneScaled) {
  const auto relative = converged("slab", "grid.nx=2 grid.ny=2");
  const auto physical = converged("slab", "grid.nx=2 grid.ny=2 medium.height=1e7 medium.temperature=1e4");
  EXPECT_NEAR(numberOf(*physical, "S_top") / numberOf(*relative, "S_top"), 1.80494e11, 1e7);
  EXPECT_NEAR(namedTable(*physical, "profile").at("z").front(), 1e7, 1e-6);
  EXPECT_EQ(arraysOf(*physical).at(0).lengthUnit, "cm");
  // Hydrogen at 10,000 K moves at 12.84 km/s.
  const Table spectrum =
      namedTable(*converged("line-slab", "grid.nx=1 grid.ny=1 medium.temperature=1e4"), "spectrum");
  EXPECT_NEAR(columnAt(spectrum, "wavelength_nm", "x", 1), 656.28 * (1 + 12.844 / 299'792), 1e-5);
}

}  // namespace
}  // namespace rotorlab
