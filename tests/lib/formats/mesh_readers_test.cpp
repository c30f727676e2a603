#include <fmt/core.h>

#include <cmath>

#include "core/support/progress.h"
#include "lib/formats/gzip.h"
#include "lib/formats/shape_readers.h"
#include "tests/lib/formats/mesh_fixture.h"

namespace rotorlab {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::IsNan;
using ::testing::Pair;

using MeshReading = MeshFolder;

TEST_F(MeshReading, OpenCarpHasTagsAndFibresOnElements) {
  const MeshFile mesh = readMesh({"tests/data/meshes/pair.elem", {}, "tests/data/meshes/pair.lon"});
  EXPECT_EQ(mesh.format, "openCARP");
  EXPECT_EQ(mesh.usualUnit, "um");
  EXPECT_EQ(mesh.points.at(3).z, 2500.25);
  EXPECT_THAT(mesh.elements, ElementsAre(Element{{0, 1, 2, 3}}, Element{{1, 2, 3, 4}}, Element{{0, 1, 2, -1}},
                                         Element{{0, 4, -1, -1}}));
  EXPECT_THAT(arrayIn(mesh, "tag").values, ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(arrayIn(mesh, "fibre").values, ElementsAre(1, 0, 0, 0.6F, 0.8F, 0, 0, 1, 0, 0, 0, 1));
  EXPECT_THAT(mesh.notices, IsEmpty());
}

TEST_F(MeshReading, TheTopOfAnOpenCarpCellMayRunEitherWay) {
  put("a.pts", "8\n0 0 0\n1 0 0\n1 1 0\n0 1 0\n5 0 2\n6 0 2\n6 1 2\n5 1 2\n");
  for (const auto& [cell, volume] : std::map<std::string, double>{{"Hx 0 1 2 3 4 5 6 7", 2},
                                                                  {"Hx 0 1 2 3 4 7 6 5", 2},
                                                                  {"Pr 0 1 2 4 5 6", 1},
                                                                  {"Pr 0 1 2 4 6 5", 1},
                                                                  {"Py 0 1 2 3 4", 2.0 / 3}})
    EXPECT_NEAR(totalSize(meshFrom("a.elem", "1\n" + cell), 4), volume, 1e-12) << cell;
}

TEST_F(MeshReading, AFibreFileFitsCellsOrNodesOfAnyFormat) {
  const auto read = [&](const std::string& fibres) {
    return readMesh({"tests/data/meshes/pair-4.msh", {}, put("a.lon", fibres)});
  };
  EXPECT_THAT(arrayIn(read("2\n1 0 0 0 1 0\n0 1 0 1 0 0\nnan 0 0 0 0 0\n"), "fibre").values,
              ElementsAre(1, 0, 0, 0, 1, 0, 0, 0, 0));
  EXPECT_THAT(arrayIn(read("1 0 0\n0 1 0\n"), "fibre").values, ElementsAre(0, 0, 0, 1, 0, 0, 0, 1, 0));
  EXPECT_TRUE(arrayIn(read("1 0 0\n1 0 0\n1 0 0\n1 0 0\n1 0 0\n"), "fibre").isOnNodes);
  EXPECT_THAT(refusalOf([&] { read("1 0 0\n"); }),
              HasSubstr("a.lon: the file has 1 fibres, but the mesh has 3 elements and 5 nodes"));
  const MeshFile replaced = readMesh({"tests/data/meshes/pair-2.msh", {}, put("a.lon", "1 0 0\n0 1 0\n")});
  EXPECT_THAT(arrayIn(replaced, "fibre").values, ElementsAre(0, 0, 0, 1, 0, 0, 0, 1, 0));
  EXPECT_THAT(replaced.notices, hasNotice("takes the place"));
}

TEST_F(MeshReading, ListsOfNodesAndOfValues) {
  EXPECT_THAT(readNodeNumbers("tests/data/meshes/pair.vtx"), ElementsAre(0, 2, 4));
  EXPECT_THAT(readNodeNumbers(put("a.vtx", "# apex\n2\n7 0.5\n9 1\n")), ElementsAre(7, 9));
  EXPECT_THAT(readNodeNumbers("tests/data/meshes/pair.dat"), ElementsAre(0.5, -1, 12.25, IsNan(), 300));
  EXPECT_THAT(refusalOf([&] { readNodeNumbers(put("a.vtx", "2\nextra\n7\n")); }),
              HasSubstr("promises 2 nodes, but 1 follow"));
  EXPECT_THAT(refusalOf([&] { readNodeNumbers(put("a.dat", "1\n2 3\n")); }),
              HasSubstr("a.dat:2: the line has too many"));
  EXPECT_THAT(readNodeNumbers(put("a.dat", "np.float64(1.5)\n")), ElementsAre(1.5));
  EXPECT_EQ(formatNodeValues(std::vector<float>{0.1F, NAN, INFINITY, 12}), "0.1\n-1\n-1\n12\n");
}

TEST_F(MeshReading, TetgenHasAttributesAndMarkers) {
  const MeshFile mesh = readMesh({"tests/data/meshes/pair.node"});
  EXPECT_EQ(mesh.format, "TetGen");
  EXPECT_EQ(mesh.firstNumber, 1);
  EXPECT_THAT(mesh.nodeNumbers, IsEmpty());
  EXPECT_DOUBLE_EQ(totalSize(mesh, 4), 3.75);
  EXPECT_THAT(arrayIn(mesh, "tag").values, ElementsAre(1, 2));
  EXPECT_THAT(arrayIn(mesh, "node_attribute_1").values, ElementsAre(0.5, 0.5, 0.25, 0.5, 0));
  EXPECT_THAT(arrayIn(mesh, "boundary_marker").values, ElementsAre(1, 1, 0, 0, 2));
}

TEST_F(MeshReading, AFlatTriangleOfSixNodesKeepsItsCorners) {
  put("a.node", "6 2 0 0\n0 0 0\n1 2 0\n2 0 2\n3 1 1\n4 0 1\n5 1 0\n");
  const MeshFile mesh = meshFrom("a.ele", "1 6 2\n0 0 1 2 3 4 5 7 0.5\n");
  EXPECT_EQ(totalSize(mesh, 3), 2);
  EXPECT_THAT(arrayIn(mesh, "attribute_2").values, ElementsAre(0.5));
  EXPECT_THAT(mesh.notices, hasNotice("higher order (1 in the file)"));
}

TEST_F(MeshReading, ChasteWritesTetgenFilesInBinary) {
  std::string nodes = "3\t2\t0\t0\tBIN\n";
  for (const double coordinate : {0, 0, 2, 0, 0, 3}) nodes += bytesOfValue(coordinate);
  put("a.node", nodes + "#\n# Made today\n");
  const std::string triangle = "1\t3\t1\tBIN\n" + bytesOfValue(std::array{0, 1, 2});
  const MeshFile mesh = meshFrom("a.ele", triangle + bytesOfValue(7.0));
  EXPECT_EQ(totalSize(mesh, 3), 3);
  EXPECT_THAT(arrayIn(mesh, "tag").values, ElementsAre(7));
  EXPECT_THAT(meshRefusal("a.ele", triangle), HasSubstr("a.ele, byte"));
}

TEST_F(MeshReading, EveryFormOfGmshGivesTheSameMesh) {
  for (const std::string name : {"pair-2.msh", "pair-4.msh", "pair-2-binary.msh", "pair-4-binary.msh"}) {
    const MeshFile mesh = readMesh({"tests/data/meshes/" + name});
    EXPECT_EQ(mesh.format, "Gmsh");
    EXPECT_DOUBLE_EQ(totalSize(mesh, 4), 3.75) << name;
    EXPECT_THAT(arrayIn(mesh, "tag").values, ElementsAre(1, 1, 2)) << name;
    EXPECT_THAT(mesh.notices, hasNotice("several physical groups")) << name;
  }
}

TEST_F(MeshReading, GmshNamesTagsAndNumbersNodesFreely) {
  const MeshFile mesh = readMesh({"tests/data/meshes/pair-2.msh"});
  EXPECT_THAT(mesh.tagNames, ElementsAre(Pair(1, "left wall"), Pair(2, "right wall")));
  EXPECT_THAT(mesh.nodeNumbers, ElementsAre(10, 20, 30, 50, 40));
  EXPECT_THAT(arrayIn(mesh, "fibre").values, ElementsAre(1, 0, 0, 0, 1, 0, 0, 0, 1));
  const std::string text = sample("pair-4.msh");
  EXPECT_THAT(arrayIn(meshFrom("a.msh", text), "depth").values, ElementsAre(0.5, 1, 2, 3, 4));
  const MeshFile bare =
      meshFrom("a.msh", with(with(text, "$Entities", "$Other"), "$EndEntities", "$EndOther"));
  EXPECT_THAT(arrayIn(bare, "tag").values, ElementsAre(1, 1, 2));
  EXPECT_THAT(bare.notices, hasNotice("no physical groups"));
}

TEST_F(MeshReading, ARefusalNamesThePlaceAndTheCause) {
  struct Fault {
    std::string file, from, to, message;
  };
  for (const Fault& fault : std::vector<Fault>{
           {"pair.pts", "5", "2000000000", "pair.pts:1: the file promises 2000000000 nodes, but only"},
           {"pair.pts", "5", "6", "pair.pts:6: the file ends after 5 of its 6 nodes"},
           {"pair.pts", "5", "4", "pair.pts:6: the file goes on after the 4 nodes"},
           {"pair.pts", "5\n", "", "pair.pts:1: the first line must have the number of nodes"},
           {"pair.pts", "1500.5", "1,500", "pair.pts:3: '1,500' is ambiguous"},
           {"pair.pts", "1500.5", "1 500.5", "pair.pts:3: the line has too many numbers"},
           {"pair.pts", "1500.5", "inf", "pair.pts:3: inf is not a finite number"},
           {"pair.elem", "3 4 2", "3 5 2", "pair.elem:3: there is no node 5"},
           {"pair.elem", "Tr", "Oc", "pair.elem:4: 'Oc' is not a type"},
           {"pair.elem", "4 4\n", "4", "pair.elem:5: the file ends in the middle of a line"},
           {"pair.elem", "4 4\n", "4 123456789", "the tag 123456789 is beyond the limit"},
           {"pair.node", "\n2 ", "\n1 ", "two nodes have the number 1"},
           {"pair.ele", "2 4 1", "2 8 1", "pair.ele:1: the first line gives each element 8 nodes"},
           {"pair.ele", "1 1 2", "1 0 2", "pair.ele:2: there is no node 0"},
           {"pair.ele", "1 1 2", "1 1.5 2", "pair.ele:2: a whole number is needed"},
           {"pair-2.msh", "2.2", "3.0", "version 3 of the text format is not read"},
           {"pair-2.msh", "$MeshFormat", "(0 grid)", "does not start with $MeshFormat"},
           {"pair-2.msh", "5\n10", "6\n10", "pair-2.msh:17: $Nodes has less than its counts say"},
           {"pair-2.msh", "5\n10", "4\n10", "stands where $EndNodes should"},
           {"pair-2.msh", "1 15", "1 140", "type 140 are not read"},
           {"pair-4.msh", "3 3 1 3", "3 4 1 3", "promises 4 elements, but its blocks have 3"},
           {"pair-4.msh", "2 10 20", "2 11 20", "pair-4.msh:30: there is no node 11"}}) {
    for (const char* name : {"pair.pts", "pair.elem", "pair.node", "pair.ele"}) put(name, sample(name));
    EXPECT_THAT(meshRefusal(fault.file, with(sample(fault.file), fault.from, fault.to)),
                HasSubstr(fault.message));
  }
  EXPECT_THAT(meshRefusal("b.msh", sample("pair-4-binary.msh").substr(0, 500)), HasSubstr("b.msh, byte"));
  EXPECT_THAT(meshRefusal("b.pts", sample("pair.pts")), HasSubstr("Put the other half, b.elem, beside it"));
  EXPECT_THAT(meshRefusal("b.inp", "*Node"), HasSubstr("not a kind of mesh that is read"));
}

TEST_F(MeshReading, ASurfaceIsWhatReadSurfaceGives) {
  for (const auto& [name, format] : std::map<std::string, std::string>{
           {"dupface.stl", "STL"}, {"slashes.obj", "OBJ"}, {"nan.ply", "PLY"}}) {
    const Surface surface = readSurface("tests/data/faults/" + name);
    const MeshFile mesh = readMesh({"tests/data/faults/" + name});
    EXPECT_EQ(mesh.format, format);
    EXPECT_EQ(mesh.firstNumber, format == "OBJ" ? 1 : 0);
    EXPECT_EQ(mesh.points.size(), surface.points.size());
    EXPECT_TRUE(std::ranges::equal(
        mesh.elements, surface.triangles, [](const Element& element, const auto& triangle) {
          return std::array{element.node(0), element.node(1), element.node(2)} == triangle;
        }));
  }
  EXPECT_THAT(meshRefusal("a.obj", "v 0 0 0\n"), HasSubstr("has no triangles"));
  EXPECT_THAT(meshRefusal("a.obj", "v 0 0 0\nf 1 2 3\n"), HasSubstr("a face names a point"));
}

TEST_F(MeshReading, PlyPropertiesBecomeArrays) {
  const MeshFile mesh = meshFrom(
      "a.ply",
      "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n"
      "property float scar\nelement face 1\nproperty uchar region\nproperty list uchar int vertex_indices\n"
      "end_header\n0 0 0 0.5\n1 0 0 0\n1 1 0 0\n0 1 0 1\n7 4 0 1 2 3\n");
  EXPECT_THAT(arrayIn(mesh, "scar").values, ElementsAre(0.5, 0, 0, 1));
  EXPECT_THAT(arrayIn(mesh, "region").values, ElementsAre(7, 7));
}

TEST_F(MeshReading, AnyFileMayBeGzipped) {
  put("a.node.gz", gzipped("\xEF\xBB\xBF" + sample("pair.node")));
  const std::string packed = gzipped(sample("pair.ele"));
  EXPECT_EQ(meshFrom("a.ele.gz", packed).elements.size(), 2U);
  for (const std::string name : {"box.stl", "nan.ply", "cr.obj", "cube-tets.vtk"}) {
    const std::string path = "tests/data/faults/" + name;
    EXPECT_EQ(meshFrom(name + ".gz", gzipped(readFile(path))).elements, readMesh({path}).elements);
  }
  const std::string image = "tests/data/faults/id.vti";
  EXPECT_EQ(readLabelImage(put("a.vti.gz", gzipped(readFile(image)))).labels, readLabelImage(image).labels);
  EXPECT_THAT(meshRefusal("a.ele.gz", packed.substr(0, packed.size() - 10)),
              HasSubstr("a.ele.gz: cannot be unpacked: the gzip data are cut short"));
  EXPECT_THAT(meshRefusal("a.ele.gz", with(packed, "3 4 5", "3 5 4")), HasSubstr("gzip data are damaged"));
  EXPECT_THAT(refusalOf([&] { unpackGzip(put("a.gz", packed), put("a", ""), 10); }),
              HasSubstr("holds more than"));
}

TEST_F(MeshReading, ProgressRisesToOne) {
  std::vector<double> shares;
  const ProgressListener listener([&](const std::string& task, double share) {
    EXPECT_EQ(task, "Reading a.pts");
    shares.push_back(share);
  });
  std::string lines = "1000000\n";
  for (int i = 0; i < 1'000'000; ++i) lines += "Ln 0 1\n";
  put("a.elem", lines);
  meshFrom("a.pts", sample("pair.pts"));
  EXPECT_GT(shares.size(), 2U);
  EXPECT_TRUE(std::ranges::is_sorted(shares));
  EXPECT_EQ(std::ranges::find(shares, 1), shares.end() - 1);
}

TEST_F(MeshReading, PublishedHeartsHaveTheirKnownSizes) {
  const std::filesystem::path hearts = corpus() / "hearts";
  if (corpus().empty() || !std::filesystem::exists(hearts)) GTEST_SKIP() << "ROTORLAB_CORPUS has no hearts.";
  struct Heart {
    MeshPaths paths;
    std::size_t nodes, elements, corners;
    double size;
    const char* array;
  };
  for (const Heart& heart :
       std::vector<Heart>{{{hearts / "ventricles.vtu"}, 39'258, 162'590, 4, 144.76e3, "fibre"},
                          {{hearts / "ventricles-surface.vtp"}, 24'991, 49'978, 3, 591.1e2, "class"},
                          {{hearts / "atria.pts.gz", {}, hearts / "atria.lon.gz"},
                           50'949,
                           97'937 + 21'567,
                           3,
                           338.0e8,
                           "fibre"},
                          {{hearts / "purkinje-sample.vtu"}, 10'400, 10'722, 2, 14.77e3, "_line-id"}}) {
    const MeshFile mesh = readMesh(heart.paths);
    EXPECT_EQ(mesh.points.size(), heart.nodes);
    EXPECT_EQ(mesh.elements.size(), heart.elements);
    EXPECT_NEAR(totalSize(mesh, heart.corners) / heart.size, 1, 4e-4) << heart.paths.file;
    EXPECT_FALSE(arrayIn(mesh, heart.array).values.empty());
  }
  EXPECT_EQ(readMesh({hearts / "torso.ply"}).elements.size(), 11'594U);
  const MeshFile whole = readMesh({hearts / "four-chambers.node.gz"});
  EXPECT_EQ(whole.points.size(), 32'505U);
  ASSERT_EQ(whole.elements.size(), 128'976U);
  std::map<float, double> volumes;
  const std::vector<float>& tags = arrayIn(whole, "tag").values;
  for (std::size_t i = 0; i < tags.size(); ++i) volumes[tags[i]] += sizeOf(whole, whole.elements[i]) / 1000;
  for (const auto& [tag, millilitres] :
       std::map<float, double>{{30, 77.7}, {31, 212.5}, {32, 59.2}, {33, 35.9}})
    EXPECT_NEAR(volumes[tag], millilitres, 0.05);
}

}  // namespace
}  // namespace rotorlab
