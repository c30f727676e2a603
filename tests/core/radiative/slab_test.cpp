#include <fmt/core.h>

#include "core/radiative/exact/exact_slab.h"
#include "tests/support/media.h"

namespace rotorlab {
namespace {

std::unique_ptr<Run> settled(const std::string& scenario, const std::string& changes,
                             const std::vector<Event>& events = {}) {
  auto run = startRun(experimentOf(scenario, changes, events), testDevice());
  run->advanceTo(600);
  return run;
}

double worstSlabError(Run& run, const std::string& epsilon) {
  const DataTable table = tablesOf(run)[0];
  const std::vector<double> ours = tableOf(table.columns, table.rows).at("J_over_B");
  const std::vector<double> exact = readCsv("tests/data/slab.csv").at("J_" + epsilon);
  double worst = 0;
  for (std::size_t row = 0; row < ours.size(); ++row)
    worst = std::max(std::abs(ours[row] / exact[row * 192 / (ours.size() - 1)] - 1), worst);
  return worst;
}

class Slab : public testing::TestWithParam<std::tuple<const char*, int, const char*>> {};

TEST_P(Slab, MatchesTheReferenceInSinglePrecision) {
  const auto [epsilon, planes, formal] = GetParam();
  const auto run =
      settled("slab", fmt::format("medium.epsilon={} grid.nx=9 grid.ny=5 grid.nz={} solver.formal={}",
                                  epsilon, planes, formal));
  ASSERT_TRUE(run->isOver());
  EXPECT_LT(worstSlabError(*run, epsilon), planes == 65 ? 0.025 : 0.012);
  EXPECT_NEAR(numberOf(*run, "S_top") / std::sqrt(std::stod(epsilon)), 1, planes == 65 ? 0.01 : 0.002);
  const std::vector<float> values = potentialsOf(*run);
  for (std::size_t voxel = 0; voxel < values.size(); ++voxel)
    ASSERT_NEAR(values[voxel] / values[voxel / 45 * 45], 1, 1e-5);
  EXPECT_EQ(noticesOf(*run), "");
}

INSTANTIATE_TEST_SUITE_P(Radiative, Slab,
                         testing::Combine(testing::Values("1", "1e-2", "1e-4", "1e-8"),
                                          testing::Values(65, 193),
                                          testing::Values("planes", "characteristics")));

TEST(Radiative, ThePapersSlabConvergesInSixteenIterations) {
  const auto run = settled("slab", "");
  EXPECT_LE(numberOf(*run, "iterations"), 16);
  EXPECT_NEAR(numberOf(*run, "S_top"), 0.100464, 5e-6);
  EXPECT_NEAR(numberOf(*run, "budget/H_top"), 5.13591e-2, 1e-3);
}

TEST(Radiative, EachMethodTakesAboutItsKnownCountAndKeepsItsCurve) {
  const auto run = settled("slab", "grid.nx=1 grid.ny=1");
  for (const auto& [method, acceleration, count] : {std::tuple{"lambda", "none", 407},
                                                    {"diagonal", "none", 98},
                                                    {"diagonal", "ng", 34},
                                                    {"27-point", "none", 29},
                                                    {"27-point", "ng", 12}}) {
    const Tick before = run->tick();
    run->post(
        eventAt(0, "set", fmt::format("solver.operator={} solver.acceleration={}", method, acceleration)));
    run->advanceTo(before + 1000);
    EXPECT_THAT(run->tick() - before, AllOf(testing::Gt(count / 2), testing::Lt(count * 2)))
        << method << acceleration;
    EXPECT_LT(worstSlabError(*run, "1e-2"), 0.025);
  }
  EXPECT_EQ(plotsOf(*run).at(0).curves.size(), 6) << "Five runs and the tolerance.";
}

TEST(Radiative, TheExactCurveMatchesTheReference) {
  const Table reference = readCsv("tests/data/slab.csv");
  for (const std::string epsilon : {"1", "1e-2", "1e-4", "1e-8"}) {
    const ExactSlab exact(std::stod(epsilon));
    for (std::size_t row = 0; row < 193; ++row)
      ASSERT_NEAR(
          exact.meanIntensityAt(reference.at("tau_std")[row] - 1e-4) / reference.at("J_" + epsilon)[row], 1,
          1e-4)
          << epsilon;
  }
}

TEST(Radiative, AStarDarkensTowardsItsLimb) {
  for (const auto& [zenith, mu] : {std::pair{0, 1.0}, {60, 0.5}}) {
    const auto run = settled("sunspot", fmt::format("spot.coolness=0 medium.epsilon=1 medium.tau_top=0.001 "
                                                    "grid.nx=3 grid.ny=2 grid.nz=129 image.zenith={}",
                                                    zenith));
    EXPECT_NEAR(plotsOf(*run).at(2).raster.value_or(Raster()).values.at(4), 1 + 1.5 * mu, 0.005);
  }
}

TEST(Radiative, TheTeachingScenesConvergeWithTheirBudgetsClosed) {
  for (const char* name : {"lamp-in-fog", "cloud-and-shadow", "sunspot", "searchlight"}) {
    const auto run = settled(name, "");
    EXPECT_LE(run->tick(), 25) << name;
    EXPECT_LT(numberOf(*run, "budget/error_share"), 0.03) << name;
    EXPECT_EQ(noticesOf(*run), "") << name;
  }
}

TEST(Radiative, AnEditGoesOnFromTheLastAnswerAndReplays) {
  const auto run = settled("lamp-in-fog", "grid.nx=12 grid.ny=12 grid.nz=13");
  const double before = std::ranges::max(potentialsOf(*run));
  run->post(eventAt(0, "cloud", "x=0.1 y=0.1 z=0.9 thickness=0.1"));
  EXPECT_FALSE(run->isOver());
  EXPECT_EQ(std::ranges::max(potentialsOf(*run)), before);
  EXPECT_LT(samplesUntil(*run, run->time() + 1).at("change").back(), 0.2);
  run->advanceTo(run->tick() + 1);
  const Run::Moment moment = run->save();
  run->advanceTo(600);
  const std::string checksum = run->stateChecksum();
  run->restore(moment);
  run->advanceTo(600);
  EXPECT_EQ(run->stateChecksum(), checksum);
  const auto replay = startRun(prepare(run->experiment().resolved()), testDevice());
  replay->advanceTo(600);
  EXPECT_EQ(replay->stateChecksum(), checksum);
}

TEST(Radiative, AnUnresolvedSurfaceGetsAWarning) {
  const auto run =
      settled("slab", "medium.shape=uniform medium.thickness=300 sun.flux=1 grid.nx=2 grid.ny=2 grid.nz=9");
  EXPECT_THAT(noticesOf(*run), AllOf(HasSubstr("energy budget"), HasSubstr("finer grid")));
}

}  // namespace
}  // namespace rotorlab
