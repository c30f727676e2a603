#include "core/support/files.h"
#include "lib/formats/mesh/mesh_files.h"
#include "tests/support/meshes.h"
#include "tests/support/program.h"

namespace rotorlab {
namespace {

/// A bar in µm, far from the origin, with a last node that no element uses.
Mesh barInMicrometres() {
  Mesh bar = movedBy(tetrahedraOfBox({10, 2, 2}, 1), [](glm::dvec3 at) { return 1000.0 * at + 50'000.0; });
  bar.points.push_back({0, 0, 0});
  return bar;
}

std::vector<float> arrayNamed(const MeshFile& mesh, const std::string& name) {
  const auto found = std::ranges::find(mesh.arrays, name, &MeshArray::name);
  return found == mesh.arrays.end() ? std::vector<float>() : found->values;
}

class MeshResults : public testing::TestWithParam<std::string> {};

INSTANTIATE_TEST_SUITE_P(Methods, MeshResults, testing::Values("elements", "voxels"),
                         [](const auto& test) { return test.param; });

TEST_P(MeshResults, ComeBackOnTheFilesOwnMeshAndReplayWithoutIt) {
  const TemporaryFolder folder;
  const Mesh bar = barInMicrometres();

  {
    const SavedMesh saved(bar);
    const Outcome outcome =
        runRotorlab({"run", saved.path(), "--set", "tissue.unit=um", "--set", "tissue.method=" + GetParam(),
                     "--set", "measure.maps=on", "--set", "measure.anatomy=on", "--until", "40", "--fields",
                     "Vm", "--out", folder / "out"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.err, HasSubstr("the tissue is stimulated at 0 ms"));
  }
  EXPECT_EQ(summaryEntry(folder / "out", "tissue_method"), GetParam());
  const MeshFile maps = readMesh({folder / "out/maps.vtu"});
  EXPECT_EQ(maps.elements, bar.elements);
  ASSERT_EQ(maps.points.size(), bar.points.size());
  EXPECT_EQ(vectorOf(maps.points[5]), vectorOf(bar.points[5]));
  std::vector<float> times = arrayNamed(maps, "activation_ms");
  ASSERT_EQ(times.size(), bar.points.size());
  EXPECT_TRUE(std::isnan(std::exchange(times.back(), -1)));
  EXPECT_EQ(std::ranges::count_if(times, [](float time) { return time >= 0; }), std::ssize(times) - 1);
  EXPECT_THAT(readNodeNumbers(folder / "out/activation.dat"),
              testing::Pointwise(testing::DoubleNear(1e-4), times));
  EXPECT_THAT(readFile(folder / "out/fields.pvd"), HasSubstr(".vtu"));
  EXPECT_TRUE(
      std::filesystem::exists(folder / (GetParam() == "voxels" ? "out/anatomy.vti" : "out/anatomy.vtu")));

  ASSERT_EQ(runRotorlab({"run", folder / "out/scenario.toml", "--out", folder / "again"}).status, 0);
  EXPECT_EQ(summaryEntry(folder / "again", "state_checksum"), summaryEntry(folder / "out", "state_checksum"));
}

TEST_P(MeshResults, GoOnFromACheckpointBitForBit) {
  const TemporaryFolder folder;
  const SavedMesh saved(barInMicrometres());
  const auto runUntil = [&](const std::string& until, const std::string& out) {
    return runRotorlab({"run", saved.path(), "--set", "tissue.unit=um", "--set",
                        "tissue.method=" + GetParam(), "--until", until, "--resume", "--checkpoint-every",
                        "100", "--out", folder / out});
  };
  runUntil("20", "whole");
  runUntil("7", "parts");
  const Outcome second = runUntil("20", "parts");
  ASSERT_EQ(second.status, 0) << second.err;
  EXPECT_THAT(second.err, testing::Not(HasSubstr("beginning")));
  EXPECT_EQ(summaryEntry(folder / "parts", "state_checksum"),
            summaryEntry(folder / "whole", "state_checksum"));
}

TEST(EmptyMaps, AreExplainedWhenAStimulusIsTooSmall) {
  const TemporaryFolder folder;
  const SavedMesh saved(trianglesOfRectangle(5, 5, 0.25));
  writeFile(
      folder / "a.toml",
      "format = 2\nsimulation = 'cardiac'\nuntil = 25\n[parameters]\nmeasure.maps = 'on'\ntissue.shape = '" +
          saved.path() + "'\n[[events]]\naction = 'stimulate'\nnode = 200\nradius = 0.1\nstrength = 5\n");
  const Outcome outcome = runRotorlab({"run", folder / "a.toml", "--out", folder / "out"});
  EXPECT_THAT(outcome.err, HasSubstr("no node has fired"));
  EXPECT_THAT(readFile(folder / "out/summary.json"), HasSubstr("no node has fired"));
}

TEST(Inspect, TellsTheSizeTheTagsAndTheLikelyUnit) {
  const Mesh bar = barInMicrometres();
  const SavedMesh saved(
      bar, {arrayOnElements(bar, "region", [](glm::dvec3 at) { return at.x < 54'000 ? 3 : 7; })});
  const Outcome outcome = runRotorlab({"inspect", saved.path()});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("240 tetrahedra"), HasSubstr("10 × 2 × 2 mm"),
                                 HasSubstr("um, a guess"), HasSubstr("Label 3    0.016 ml: tissue")));
}

}  // namespace
}  // namespace rotorlab
