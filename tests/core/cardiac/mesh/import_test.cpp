#include <fmt/core.h>

#include "core/support/files.h"
#include "tests/support/meshes.h"

namespace rotorlab {
namespace {

using testing::Contains;

/// A bar from (100, -50, 7) mm, 12 mm long, whose thirds have the tags 2, 3 and 30.
SavedMesh taggedBar(double unitsInAMillimetre = 1) {
  const Mesh bar = tetrahedraOfBox({12, 2, 2}, 0.5);
  return SavedMesh(
      movedBy(bar, [&](glm::dvec3 at) { return (at + glm::dvec3(100, -50, 7)) * unitsInAMillimetre; }),
      {arrayOnElements(bar, "tags", [](glm::dvec3 at) {
        return std::array{2, 3, 30}.at(static_cast<std::size_t>(at.x / 4));
      })});
}

class EitherMethod : public testing::TestWithParam<std::string> {
 protected:
  /// When the wave from the bar's low end reaches the middle of each third.
  static std::array<float, 3> arrivals(const std::string& changes, const SavedMesh& bar = taggedBar()) {
    const auto run =
        startRun(bar.tissue("cell.set=1 tissue.diffusion=0.2 tissue.method=" + GetParam() + " " + changes,
                            {eventAt(0, "stimulate", "x=100 y=-49 z=8 radius=2")}),
                 testDevice());
    run->advanceTo(60);
    std::array<float, 3> times{};
    for (std::size_t third = 0; third < 3; ++third) {
      const Point place{102.5 + 4.0 * static_cast<double>(third), -49, 8};
      const Domain& domain = problemOf(run->experiment()).domain();
      const std::int32_t node = domain.nodeNear(place);
      const bool exists = node >= 0 && std::abs(domain.positionOf(node).x - place.x) < 1;
      times.at(third) = exists ? fieldAt(*run, "activation", place) : NAN;
    }
    return times;
  }
};

INSTANTIATE_TEST_SUITE_P(Mesh, EitherMethod, testing::Values("elements", "voxels"),
                         [](const auto& test) { return test.param; });

TEST_P(EitherMethod, TagsAreTissueUntilTheUserSaysOtherwise) {
  const auto plain = arrivals("");
  EXPECT_NEAR(plain[2] - plain[1], plain[1] - plain[0], 0.2 * (plain[1] - plain[0]));
  const auto scarred = arrivals("tissue.label.3=scar");
  EXPECT_FALSE(std::isnan(scarred[0]));
  EXPECT_TRUE(std::isnan(scarred[2]));
  EXPECT_TRUE(std::isnan(arrivals("tissue.keep_labels=2,3")[2]));
  const auto insulated = arrivals("tissue.insulate=30");
  EXPECT_NEAR(insulated[1], plain[1], 1);
  EXPECT_TRUE(std::isnan(insulated[2]));
  const auto slowed = arrivals("region.slow.label=30 region.slow.conductivity=0.4");
  EXPECT_NEAR(slowed[0], plain[0], 0.01);
  EXPECT_GT(slowed[2], plain[2] + 1);
  EXPECT_EQ(arrivals("region.slow.where=tag>10 region.slow.conductivity=0.4"), slowed);
}

TEST_P(EitherMethod, PlacesAreTheFilesOwnInMillimetresWhateverItsUnit) {
  EXPECT_THAT(arrivals("tissue.unit=um", taggedBar(1000)),
              testing::Pointwise(testing::FloatNear(1e-3F), arrivals("")));
}

TEST_P(EitherMethod, FibresActByDefault) {
  const Mesh bar =
      movedBy(tetrahedraOfBox({12, 2, 2}, 0.25), [](glm::dvec3 at) { return at + glm::dvec3(100, -50, 7); });
  const auto along = arrivals("tissue.dx=0.25", SavedMesh(bar, {fibresAlong(bar, {1, 0, 0})}));
  const auto across = arrivals("tissue.dx=0.25", SavedMesh(bar, {fibresAlong(bar, {0, 1, 0})}));
  EXPECT_NEAR((across[2] - across[1]) / (along[2] - along[1]), 2.1, 0.2);
}

TEST_P(EitherMethod, ANodeNumberIsAPlaceAndResultsComeBackOnTheFilesNodes) {
  const Mesh bar = tetrahedraOfBox({12, 2, 2}, 1);
  const auto run =
      startRun(SavedMesh(bar).tissue(
                   "cell.set=1 tissue.method=" + GetParam(),
                   {eventAt(0, "stimulate", fmt::format("node={} radius=2.5", bar.points.size() - 1))}),
               testDevice());
  run->advanceTo(50);
  const std::vector<float> times = fieldOnFileNodes(*run, "activation");
  ASSERT_EQ(times.size(), bar.points.size());
  for (std::size_t node = 0; node < times.size(); ++node)
    ASSERT_EQ(times[node], fieldAt(*run, "activation", bar.points[node])) << node;
  EXPECT_LT(times.back(), 2);
  EXPECT_GT(times.front(), 15);
}

TEST_P(EitherMethod, GoesBackAndReplaysBitForBitAcrossPaint) {
  const auto run =
      startRun(taggedBar().tissue("tissue.start=stimulus measure.maps=on tissue.method=" + GetParam(),
                                  {eventAt(4, "obstacle", "x=106 y=-50 z=7 radius=1"),
                                   eventAt(8, "border", "x=110 y=-49 z=8 radius=2"),
                                   eventAt(14, "erase", "x=106 y=-50 z=7 radius=2")}),
               testDevice());
  std::vector<Run::Moment> moments;
  for (const Tick tick : {3, 8, 12}) {
    run->advanceTo(tick);
    moments.push_back(run->save());
  }
  run->advanceTo(25);
  const std::string checksum = run->stateChecksum();
  for (const Run::Moment& moment : moments) {
    run->restore(moment);
    run->advanceTo(25);
    EXPECT_EQ(run->stateChecksum(), checksum) << moment.tick;
  }
}

TEST(MeshImport, InsulationHoldsBetweenVoxelsThatAreWiderThanTheElements) {
  const auto run =
      startRun(taggedBar().tissue(
                   "cell.set=1 tissue.diffusion=0.8 tissue.method=voxels tissue.dx=1.5 tissue.insulate=30",
                   {eventAt(0, "stimulate", "x=100 y=-49 z=8 radius=3")}),
               testDevice());
  run->advanceTo(40);
  EXPECT_GT(fieldAt(*run, "activation", {106, -49, 8}), 1);
  EXPECT_TRUE(std::isnan(fieldAt(*run, "activation", {112, -49, 8})));
}

TEST(MeshImport, GuessesAndLikelySlipsAreTold) {
  const SavedMesh bar = taggedBar();
  EXPECT_THAT(bar.tissue("tissue.anisotropy=4").notices, Contains(HasSubstr("The mesh has no fibres")));
  EXPECT_THAT(taggedBar(25).tissue("tissue.unit=um").notices, Contains(HasSubstr("0.3 mm long")));
  EXPECT_THAT(refusalOf([&] { bar.tissue("tissue.label.99=scar"); }), HasSubstr("Those are 2, 3, 30"));
  EXPECT_THAT(refusalOf([&] { bar.tissue("tissue.unit=micron"); }), testing::Not(HasSubstr("Did you mean")));
  EXPECT_THAT(refusalOf([&] { bar.tissue("", {eventAt(0, "electrode", "x=106000 y=-49000 z=8000")}); }),
              HasSubstr("106000"));
}

TEST(MeshImport, TheMidEdgeNodesOfAQuadraticMeshGetResults) {
  const TemporaryFolder folder;
  writeFile(folder / "a.node",
            "10 3 0 0\n1 0 0 0\n2 4 0 0\n3 0 4 0\n4 0 0 4\n5 2 0 0\n6 2 2 0\n7 0 2 0\n8 0 0 2\n9 2 0 2\n10 0 "
            "2 2\n");
  writeFile(folder / "a.ele", "1 10 0\n1 1 2 3 4 5 6 7 8 9 10\n");
  for (const std::string method : {"elements", "voxels"}) {
    const auto run = startRun(tissueOfFile(folder / "a.ele", "cell.set=1 tissue.method=" + method,
                                           {eventAt(0, "stimulate", "node=1 radius=1.8")}),
                              testDevice());
    run->advanceTo(20);
    const std::vector<float> times = fieldOnFileNodes(*run, "activation");
    EXPECT_GT(times.at(4), times.at(0)) << method;
    EXPECT_GT(times.at(5), times.at(4)) << method;
  }
}

TEST(MeshImport, PiecesAreToldWithEitherMethod) {
  for (const std::string method : {"elements", "voxels"})
    EXPECT_THAT(taggedBar().tissue("tissue.label.3=outside tissue.method=" + method).notices,
                Contains(HasSubstr("in 2 pieces")));
}

TEST(MeshImport, AnArrayForHexahedraIsSpreadOverTheirTetrahedra) {
  const TemporaryFolder folder;
  std::string points = "12\n";
  for (const int x : {0, 2000, 4000})
    points += fmt::format("{0} 0 0\n{0} 2000 0\n{0} 2000 2000\n{0} 0 2000\n", x);
  writeFile(folder / "a.pts", points);
  writeFile(folder / "a.elem", "2\nHx 0 1 2 3 4 7 6 5 1\nHx 4 5 6 7 8 11 10 9 1\n");
  writeFile(folder / "a.dat", "0\n1\n");
  Scenario scenario =
      tissueScenario("tissue.method=elements", {eventAt(0, "stimulate-where", "where=far>0.9")});
  scenario.parameters["tissue.shape"] = {folder / "a.elem"};
  scenario.parameters["fields.far"] = {folder / "a.dat"};
  const auto run = startRun(prepare(scenario), testDevice());
  run->advanceTo(12);
  EXPECT_GT(fieldAt(*run, "activation", {0, 0, 0}), fieldAt(*run, "activation", {4, 0, 0}) + 2);
}

TEST(MeshImport, AnUnlikelySizeIsRefusedWithTheUnitsThatWouldFit) {
  const SavedMesh bar = taggedBar(1000);
  EXPECT_THAT(refusalOf([&] { tissueOfFile(bar.path(), ""); }),
              AllOf(HasSubstr("mesh.vtu"), HasSubstr("With tissue.unit = um it is 12 mm")));
}

TEST(MeshImport, PlacesAndNodesThatTheMeshLacksAreRefused) {
  const SavedMesh bar = taggedBar();
  const auto refusalWith = [&](const std::string& changes, const std::string& place) {
    return refusalOf([&] { bar.tissue(changes, {eventAt(0, "stimulate", place)}); });
  };
  EXPECT_THAT(refusalWith("", "node=625"), HasSubstr("no node 625. It has 625 nodes, numbered from 0"));
  EXPECT_THAT(refusalWith("", "x=2 y=1 z=1"), HasSubstr("98"));
  EXPECT_THAT(refusalWith("tissue.keep_labels=4", "node=0"), HasSubstr("the mesh's tags are 2, 3, 30"));
}

TEST(MeshImport, AutoSaysWhichMethodItTakesAndWhy) {
  const auto noticesFor = [](const Mesh& mesh) {
    return SavedMesh(mesh).tissue("tissue.method=auto").notices;
  };
  EXPECT_THAT(noticesFor(tetrahedraOfBox({4, 4, 4}, 0.5)),
              Contains(HasSubstr("own elements, because they are fine enough")));
  EXPECT_THAT(noticesFor(tetrahedraOfBox({8, 8, 8}, 2)), Contains(HasSubstr("turned into voxels")));
  EXPECT_THAT(noticesFor(tetrahedraOfBox({8, 8, 1}, 1)), Contains(HasSubstr("too thin for voxels")));
  EXPECT_THAT(
      noticesFor(trianglesOfRectangle(8, 8, 2)),
      AllOf(Contains(HasSubstr("as a thin wall")), Contains(HasSubstr("refined from 32 to 512 elements"))));
  EXPECT_THAT(noticesFor(trianglesOfSphere(5, 2)), Contains(HasSubstr("as a thin wall")));
}

TEST(MeshImport, OpenCarpFilesBringTheirUnitFibresAndSetsOfNodes) {
  const TemporaryFolder folder;
  const Mesh strip = trianglesOfRectangle(10, 1, 0.25);
  std::string points = fmt::format("{}\n", strip.points.size());
  std::vector<std::size_t> farEnd;
  for (std::size_t node = 0; node < strip.points.size(); ++node) {
    points += fmt::format("{} {} 0\n", 1000 * strip.points[node].x, 1000 * strip.points[node].y);
    if (strip.points[node].x >= 9) farEnd.push_back(node);
  }
  std::string elements = fmt::format("{}\n", strip.elements.size());
  std::string fibres = "1\n";
  for (const Element& triangle : strip.elements) {
    elements += fmt::format("Tr {} {} {} 3\n", triangle.nodes[0], triangle.nodes[1], triangle.nodes[2]);
    fibres += "0 1 0\n";
  }
  std::string set = fmt::format("{}\nintra\n", farEnd.size());
  for (const std::size_t node : farEnd) set += fmt::format("{}\n", node);
  writeFile(folder / "strip.pts", points);
  writeFile(folder / "strip.elem", elements);
  writeFile(folder / "strip.lon", fibres);
  writeFile(folder / "end.vtx", set);
  const auto crossing = [&](const std::string& changes) {
    Scenario scenario = tissueScenario("cell.set=1 tissue.diffusion=0.4 " + changes,
                                       {eventAt(0, "stimulate-where", "where=end")});
    scenario.parameters["tissue.shape"] = {folder / "strip.elem"};
    scenario.parameters["fields.end"] = {folder / "end.vtx"};
    const auto run = startRun(prepare(scenario), testDevice());
    run->advanceTo(30);
    return fieldAt(*run, "activation", {2, 0.5, 0}) - fieldAt(*run, "activation", {6, 0.5, 0});
  };
  EXPECT_NEAR(crossing("") / crossing("tissue.fibre_file=none"), 2.05, 0.1);
}

TEST(MeshRotors, ASpiralOnTrianglesHasOneTipWhereTheSheetHasIt) {
  const std::string start = "cell.set=1 tissue.start=spiral solver.dt=0.1 ";
  const auto sheet =
      startRun(tissueOf(start + "tissue.shape=sheet tissue.width=40.5 tissue.height=40.5 tissue.dx=0.5"),
               testDevice());
  const Table expected = samplesUntil(*sheet, 60);
  ASSERT_EQ(expected.at("tips").back(), 1);
  for (const auto& device : {testDevice(), std::shared_ptr<Device>()}) {
    const auto run = startRun(SavedMesh(trianglesOfRectangle(40, 40, 0.5)).tissue(start), device);
    EXPECT_EQ(samplesUntil(*run, 60).at("tips").back(), 1);
  }
}

TEST(MeshRotors, AScrollInTetrahedraHasOneFilamentAsLongAsTheWallIsDeep) {
  const auto run = startRun(SavedMesh(tetrahedraOfBox({30, 30, 2}, 0.5))
                                .tissue("cell.set=1 tissue.start=scroll-z measure.filaments=on"),
                            testDevice());
  const Table samples = samplesUntil(*run, 40);
  EXPECT_EQ(samples.at("filaments").back(), 1);
  EXPECT_NEAR(samples.at("filament_length_mm").back(), 2, 0.5);
}

}  // namespace
}  // namespace rotorlab
