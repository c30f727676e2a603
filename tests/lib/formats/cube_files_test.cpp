#include "lib/formats/cube_files.h"

#include <rapidcheck.h>

#include "core/support/files.h"
#include "tests/support/damage.h"
#include "tests/support/fixtures.h"
#include "tests/support/program.h"

namespace rotorlab {
namespace {

Cubes sampleCubes() {
  Cubes cubes{.spacing = {2e6, 3e6, 1}, .heights = {0, 4e6, 6e6, 7e6, 7.5e6}, .needsDoubles = true};
  for (const char* name : {"Extinction", "eps", "B"}) cubes.arrays.push_back({name, {4, 3, 5}, {}});
  for (int voxel = 0; voxel < 60; ++voxel) {
    cubes.arrays[0].values.push_back(1e-7 * (1 + voxel % 7));
    cubes.arrays[1].values.push_back(0.1 + 0.01 * voxel);
    cubes.arrays[2].values.push_back(1e-5 * (70 - voxel));
  }
  return cubes;
}

std::vector<double> arrayNamed(const Cubes& cubes, const std::string& name) {
  const auto found = std::ranges::find(cubes.arrays, name, &Cube::name);
  return found == cubes.arrays.end() ? std::vector<double>() : found->values;
}

Experiment mediumFrom(const std::string& path, Settings more = {}) {
  more["medium.shape"] = {path};
  return prepare({.simulation = "radiative", .parameters = more});
}

std::vector<float> lightIn(const Experiment& experiment) {
  const auto run = startRun(experiment, nullptr);
  run->advanceTo(50);
  return potentialsOf(*run);
}

class CubeFormat : public testing::TestWithParam<std::string> {
 protected:
  std::string saved(const Cubes& cubes, const std::string& name = "my [1] cubes.") const {
    writeCubes(cubes, folder / (name + GetParam()));
    return folder / (name + GetParam());
  }

  TemporaryFolder folder;
};

INSTANTIATE_TEST_SUITE_P(Cubes, CubeFormat, testing::Values("fits", "H5", "vti"));

TEST_P(CubeFormat, GoesInAndComesOutAgain) {
  const Cubes given = sampleCubes();
  const Cubes read = readCubes(saved(given));
  for (const Cube& cube : given.arrays) EXPECT_EQ(arrayNamed(read, cube.name), cube.values);
  EXPECT_EQ(read.arrays.at(0).size, given.arrays[0].size);
  EXPECT_EQ(read.heights, given.heights);
  EXPECT_EQ(read.spacing.y, 3e6);

  const Outcome outcome =
      runRotorlab({"run", "slab", "--set", "medium.shape=" + saved(given), "--out", folder / "out"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const std::string result = folder / ("out/cubes." + lowerCase(GetParam()));
  const std::vector<float> expected = lightIn(mediumFrom(saved(given)));
  const Cubes answer = readCubes(result);
  ASSERT_EQ(arrayNamed(answer, "J").size(), 60);
  for (std::size_t voxel = 0; voxel < 60; ++voxel)
    EXPECT_NEAR(arrayNamed(answer, "J")[voxel] / expected[voxel], 1, 1e-4);
  EXPECT_GT(arrayNamed(answer, "Hz").back(), 0);
  EXPECT_NEAR(lightIn(mediumFrom(result))[30] / expected[30], 1, 1e-5) << "Results can be read as a medium.";
}

TEST_P(CubeFormat, BadValuesAndShapesAreNamed) {
  for (const auto& [array, value] :
       {std::pair{0U, -1.0}, {0U, std::nan("")}, {0U, HUGE_VAL}, {1U, 1.5}, {2U, -2.0}}) {
    Cubes cubes = sampleCubes();
    cubes.arrays[array].values[3 + 4 * 1 + 12 * 2] = value;
    EXPECT_THAT(refusalOf([&] { mediumFrom(saved(cubes)); }),
                AllOf(HasSubstr("cubes."), HasSubstr(cubes.arrays[array].name), HasSubstr("(3, 1, 2)")));
  }
  const std::string apart = saved({.arrays = {{"data", {4, 3, 4}, std::vector(48, 0.5)}}}, "eps.");
  EXPECT_THAT(refusalOf([&] { mediumFrom(saved(sampleCubes()), {{"medium.epsilon_file", {apart}}}); }),
              AllOf(HasSubstr("'data' is 4 × 3 × 4"), HasSubstr("4 × 3 × 5")));
  Cubes tangled = sampleCubes();
  tangled.heights[3] = 5e6;
  EXPECT_THAT(refusalOf([&] { mediumFrom(saved(tangled)); }), HasSubstr("plane 3"));
}

TEST_P(CubeFormat, AFileThatIsCutShortOrOfAnotherKindIsRefused) {
  const std::string path = saved(sampleCubes());
  const std::string whole = readFile(path);
  for (const std::string& bytes : {whole.substr(0, whole.size() / 3), whole.substr(0, whole.size() * 2 / 3),
                                   std::string("just text"), std::string()}) {
    writeFile(path, bytes);
    EXPECT_THAT(refusalOf([&] { mediumFrom(path); }), HasSubstr("cubes.")) << bytes.size();
  }
}

TEST_P(CubeFormat, DamageNeverCrashes) {
  const std::string path = saved(sampleCubes());
  const std::string whole = readFile(path);
  EXPECT_TRUE(rc::check([&] {
    writeFile(path, damaged(whole));
    const std::string refusal = refusalOf([&] { mediumFrom(path); });
    RC_ASSERT(refusal == "no error" || refusal.find("cubes.") != std::string::npos ||
              refusal.find("shallowest") != std::string::npos);
  }));
}

TEST(Cubes, TheSurfaceMayComeFirst) {
  const TemporaryFolder folder;
  Cubes cubes = sampleCubes();
  writeCubes(cubes, folder / "up.h5");
  std::ranges::reverse(cubes.heights);
  for (Cube& cube : cubes.arrays) {
    for (std::ptrdiff_t plane = 0; plane < 2; ++plane)
      std::swap_ranges(cube.values.begin() + 12 * plane, cube.values.begin() + 12 * (plane + 1),
                       cube.values.end() - 12 * (plane + 1));
  }
  writeCubes(cubes, folder / "down.h5");
  EXPECT_EQ(lightIn(prepare(loadScenario(folder / "down.h5"))),
            lightIn(prepare(loadScenario(folder / "up.h5"))));
}

TEST(Cubes, ARunThatDoesNotConvergeFailsAndKeepsItsResults) {
  const TemporaryFolder folder;
  const Outcome outcome = runRotorlab({"run", "slab", "--set", "grid.nx=2", "--set", "grid.ny=2", "--set",
                                       "solver.operator=lambda", "--until", "5", "--out", folder / "out"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("did not converge in 5 iterations"));
  EXPECT_EQ(summaryEntry(folder / "out", "iterations"), "5");
  EXPECT_EQ(readCsv(folder / "out/profile.csv").at("tau_std").size(), 65);
}

}  // namespace
}  // namespace rotorlab
