#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <numbers>

#include <ranges>
#include "core/cardiac/measure/filaments.h"
#include "lib/catalog/simulations.h"
#include "tests/core/cardiac/measure/measured_runs.h"

namespace rotorlab {
namespace {

constexpr const char* strip =
    "tissue.width=30 tissue.height=1 tissue.dx=0.1 solver.dt=0.005 measure.maps=on ";

std::unique_ptr<Run> planeWave(const std::string& changes, double until, std::vector<Event> events = {}) {
  events.push_back(eventAt(5, "stimulate-box", "right=0.07"));
  auto run = startRun(experimentOf("resting-sheet", strip + changes, events), testDevice());
  run->advanceTo(run->clock().tickAt(until));
  return run;
}

/// When a column first passes a level after a row, on a straight line between two ticks.
double crossingOf(const std::vector<double>& values, double level, std::size_t from = 2) {
  while ((values.at(from) < level) == (values.at(from - 1) < level)) ++from;
  return static_cast<double>(from) - (values[from] - level) / (values[from] - values[from - 1]);
}

/// Nagumo's front has the speed sqrt(k D / 2) (1 - 2 a).
TEST(Maps, APlaneWaveHasItsExactSpeedAndItsSquareRootLaw) {
  for (const double diffusion : {0.1, 0.4}) {
    Scenario scenario{
        .simulation = "cardiac",
        .parameters =
            settingsFrom(fmt::format("{} cell.model=nagumo.mmt tissue.diffusion={}", strip, diffusion)),
        .events = {eventAt(0, "stimulate-box", "right=0.15")},
        .files = {{"nagumo.mmt", "[[model]]\nc.u = 0\n[c]\ndot(u) = 2 * u * (1 - u) * (u - 0.1)\n"}}};
    const auto run = startRun(prepare(scenario), testDevice());
    run->advanceTo(110);
    EXPECT_NEAR(medianOf(*run, "velocity_mm_per_ms") / (0.8 * std::sqrt(diffusion)), 1, 0.01) << diffusion;
  }
}

TEST(Maps, AgreeWithAProbeAndLeaveTheTissueAlone) {
  const std::vector<Event> events = {eventAt(0, "probe", "x=20 y=0"),
                                     eventAt(305, "stimulate-box", "right=0.07")};
  const auto run = planeWave("", 290, events);
  const std::vector<double> probe = samplesUntil(*run, 290).at("Vm_probe1_mV");
  const double fired = crossingOf(probe, -40);
  const double recovered =
      crossingOf(probe, run->parameters().number("measure.repolarised"), static_cast<std::size_t>(fired) + 5);
  const Table maps = tableNamed(*run, "maps");
  EXPECT_EQ(maps.at("x_mm").at(200), 20);
  EXPECT_NEAR(maps.at("activation_ms")[200], fired, 0.1);
  EXPECT_NEAR(maps.at("apd_ms")[200], recovered - fired, 0.15);

  run->advanceTo(400);
  EXPECT_NEAR(medianOf(*run, "cycle_ms"), 300, 2);
  EXPECT_EQ(potentialsOf(*planeWave("measure.maps=off", 400, events)), potentialsOf(*run));
}

TEST(Maps, TheDominantFrequencyIsThatOfThePacemaker) {
  const auto run =
      startRun(experimentOf("resting-sheet", "tissue.width=10 tissue.height=4 measure.spectrum=on",
                            {eventAt(0, "pacemaker", "x=0 y=2 radius=3 period=230")}),
               testDevice());
  run->advanceTo(2700);
  EXPECT_NEAR(medianOf(*run, "frequency_Hz"), 1000.0 / 230, 0.03);
}

TEST(Ecg, IsZeroAtRestPositiveAheadOfAWaveAndNegativeBehindIt) {
  const auto run = planeWave(
      "", 50,
      {eventAt(0, "electrode", "x=29 y=0.5 distance=5"), eventAt(0, "electrode", "x=0 y=0.5 distance=5")});
  const Table samples = samplesUntil(*run, 50);
  EXPECT_EQ(samples.at("ecg1_mV").at(4), 0);
  EXPECT_LT(samples.at("ecg2_mV").at(30), 0);

  // Along a thin strip it is the integral of -dV/dx d(1/r)/dx, times the cross-section over 4 pi.
  const std::vector<float> v = potentialsOf(*run);
  const auto inverseDistance = [](double x) { return 1 / std::hypot(x - 29, 5); };
  double integral = 0;
  for (std::size_t i = 0; i < 299; ++i)
    integral -=
        (v[i + 1] - v[i]) *
        (inverseDistance(0.1 * static_cast<double>(i + 1)) - inverseDistance(0.1 * static_cast<double>(i))) /
        0.1;
  EXPECT_GT(integral, 0);
  EXPECT_NEAR(samples.at("ecg1_mV").back() / (integral * 0.9 / (4 * std::numbers::pi)), 1, 0.01);
}

TEST(Instruments, ALineAndAPhasePlaneShowWhatTheProbesSaw) {
  const auto run = planeWave("measure.phase_plane=gates.v", 80,
                             {eventAt(0, "line", "x=0 y=0 x2=29.9 y2=0"), eventAt(0, "probe", "x=15 y=0")});
  const std::vector<double> probe = samplesUntil(*run, 80).at("Vm_probe1_mV");
  const Table line = tableNamed(*run, "space_time");
  for (std::size_t row = 80; row < line.at("Vm_mV").size(); row += 160)
    EXPECT_NEAR(line.at("Vm_mV")[row], probe.at(static_cast<std::size_t>(line.at("time_ms")[row])), 1e-3);
  const Curve course = plotsOf(*run).at(1).curves.at(0);
  EXPECT_NEAR(course.x.back(), probe.back(), 1e-3);
  EXPECT_EQ(course.y.front(), 1);
  EXPECT_LT(course.y.back(), 0.01);
}

/// Each cell is an oscillator with a period of 100 ms, and their phase winds once round a point.
TEST(Tips, AnAnalyticSpiralHasItsPlacePeriodAndSense) {
  for (const int winding : {1, -1}) {
    const Experiment experiment =
        prepare({.simulation = "cardiac",
                 .parameters = settingsFrom("cell.model=clock.mmt tissue.width=20 tissue.height=20 "
                                            "tissue.dx=0.5 tissue.diffusion=0 solver.dt=0.01"),
                 .files = {{"clock.mmt",
                            "[[model]]\nc.V = -40\nc.w = 0\n[c]\nk = 0.06283185307\ndot(V) = -k * w\ndot(w) "
                            "= k * (V + 40)\n"}}});
    const auto run = startRun(experiment, testDevice());
    Run::Moment moment = run->save();
    std::vector<std::vector<double>> states(3);
    for (std::size_t node = 0; node < 1600; ++node) {
      const Point place = experiment.description().scene<GridOutput>().grid.positionOf(
          experiment.description().scene<GridOutput>().grid.indexOf(node));
      const double radius = std::hypot(place.x - 8.3, place.y - 11.1);
      const double phase = winding * std::atan2(place.y - 11.1, place.x - 8.3) - 0.02 * radius * radius;
      for (const auto& [state, lag] : {std::pair{0U, 0.0}, {1U, std::numbers::pi / 2}, {2U, 0.3}})
        states[state].push_back((state == 1 ? 0 : -40) + 30 * std::tanh(radius / 4) * std::cos(phase - lag));
    }
    moment.state.put("state/Vm", states[0]);
    moment.state.put("state/cell/c.w", states[1]);
    moment.state.put("state/lag", states[2]);
    run->restore(moment);
    run->advanceTo(400);

    const Table paths = tableNamed(*run, "tip_paths");
    ASSERT_EQ(paths.at("tip").size(), 1);
    EXPECT_NEAR(paths.at("period_ms")[0], 100, 0.5);
    EXPECT_EQ(paths.at("lifetime_ms")[0], 399);
    EXPECT_EQ(paths.at("clockwise")[0], winding)
        << "The phase grows with time, so its lines turn against its winding.";
    EXPECT_NEAR(tableNamed(*run, "tips").at("x_mm").back(), 8.3, 0.02);
    EXPECT_NEAR(tableNamed(*run, "tips").at("y_mm").back(), 11.1, 0.02);
  }
}

TEST(Filaments, AreJoinedWhereTheirEndsMeet) {
  const std::vector<float> segments = {0, 0, 0, 0, 0, 2, 5, 5, 5, 5, 5, 6,
                                       0, 3, 6, 0, 0, 2, 9, 0, 0, 9, 4, 0};
  const Domain box =
      sampleDomain({12, 12, 1, "mm", 12}, {}, "test", [](Point) { return Site{label::tissue}; });
  EXPECT_EQ(countFilaments(segments, box).count, 2);
  EXPECT_EQ(countFilaments(segments, box).length, 11);
}

TEST(Filaments, AStraightScrollHasOneAsLongAsTheWallIsThick) {
  const auto run = startRun(
      tissueOf("cell.model=fenton-karma cell.set=1 tissue.width=50 tissue.height=50 tissue.depth=4 "
               "tissue.dx=0.5 tissue.anisotropy=1 tissue.start=scroll-z measure.filaments=on measure.maps=on",
               {eventAt(0, "electrode", "x=10 y=10 z=4")}),
      testDevice());
  const Table samples = samplesUntil(*run, 200);
  EXPECT_EQ(samples.at("filaments").back(), 1);
  EXPECT_NEAR(samples.at("filament_length_mm").back(), 4, 0.01);
  EXPECT_THAT(medianOf(*run, "velocity_mm_per_ms"), AllOf(testing::Gt(0.25), testing::Lt(0.5)));
  EXPECT_GT(std::ranges::max(samples.at("ecg1_mV") | std::views::drop(1)), 0.1);
}

/// For a sharp upstroke, APD = tau_close ln(h / h_min) with h = 1 - (1 - h_min) exp(-DI / tau_open).
TEST(Restitution, FollowsTheCurveOfMitchellAndSchaeffer) {
  const Experiment experiment = experimentOf("resting-sheet", "cell.model=mitchell-schaeffer");
  for (const Study& study : experiment.problem->studies()) {
    const DataTable table = study.run(experiment.parameters, [](double /*share*/) { return true; }).table;
    const Table rows = tableOf(table.columns, table.rows);
    const std::vector<double>& diastoles = rows.at("diastole_ms");
    ASSERT_GT(diastoles.size(), 10) << study.name;
    const auto exact = [&](std::size_t row) {
      return 150 * std::log((1 - 0.85 * std::exp(-diastoles[row] / 120)) / 0.2);
    };
    const auto longest = static_cast<std::size_t>(std::ranges::max_element(diastoles) - diastoles.begin());
    for (std::size_t row = 0; row < diastoles.size(); ++row) {
      // The formula needs h well above h_min. The downstroke adds a time of its own, which hardly varies.
      if (diastoles[row] < 100) continue;
      EXPECT_NEAR(rows.at("apd_ms")[row] - rows.at("apd_ms")[longest], exact(row) - exact(longest), 8)
          << study.name << " " << diastoles[row];
      EXPECT_LE(rows.at("velocity_mm_per_ms")[row], 1.001 * rows.at("velocity_mm_per_ms")[longest]);
    }
    EXPECT_LT(std::ranges::min(diastoles), 80);
  }
}

}  // namespace
}  // namespace rotorlab
