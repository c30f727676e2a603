#include "tests/lib/formats/mesh_fixture.h"

namespace rotorlab {
namespace {

using ::testing::ElementsAre;

class VtkMesh : public MeshFolder {
 protected:
  static std::string legacy(const std::string& dataset) {
    return "# vtk DataFile Version 3.0\nnot DATASET STRUCTURED_POINTS\nASCII\nDATASET " + dataset;
  }

  static std::string cube() { return "POINTS 8 float\n0 0 0 1 0 0 1 1 0 0 1 0\n0 0 1 1 0 1 1 1 1 0 1 1\n"; }

  static std::string mixedCells() {
    return legacy(
        "UNSTRUCTURED_GRID\n" + cube() +
        "CELLS 3 15\n1 0\n8 0 1 2 3 4 5 6 7\n3 0 2 1\nCELL_TYPES 3\n1 12 21\nCELL_DATA 3\n"
        "SCALARS tag int\nLOOKUP_TABLE default\n5 6 7\nSCALARS second float\nLOOKUP_TABLE default\n1 2 3\n"
        "FIELD more 6\nf_x 1 3 float\n0 0 1\nf_y 1 3 float\n0 0 2\nf_z 1 3 float\n0 0 3\n"
        "fibers 6 3 float\n0 0 0 0 0 0 1 0 0 0 1 0 7 8 9 1 1 1\nuv 2 3 float\n0 0 0 0 0 0\n"
        "vtkOriginalCellIds 1 3 int\n0 1 2\n");
  }

  static std::string piece() {
    return R"(<Piece NumberOfPoints="3" NumberOfCells="1">
      <CellData><DataArray type="Int32" Name="tag" format="ascii">4</DataArray></CellData>
      <Points><DataArray type="Float64" NumberOfComponents="3" format="ascii">0 0 0 1 0 0 0 2 0.0</DataArray></Points>
      <Cells><DataArray type="Int64" Name="connectivity" format="ascii">0 1 2</DataArray>
      <DataArray type="Int64" Name="offsets" format="ascii">3</DataArray>
      <DataArray type="UInt8" Name="types" format="ascii">5</DataArray></Cells></Piece>)";
  }

  static std::string xml(const std::string& pieces) {
    return R"(<VTKFile type="UnstructuredGrid" version="2.3"><UnstructuredGrid>)" + pieces +
           "</UnstructuredGrid></VTKFile>";
  }
};

TEST_F(VtkMesh, EveryArrayFollowsTheCellsThatAreCutUp) {
  const MeshFile mesh = meshFrom("a.vtk", mixedCells());
  EXPECT_EQ(mesh.format, "VTK");
  EXPECT_DOUBLE_EQ(totalSize(mesh, 4), 1);
  EXPECT_EQ(mesh.elements.back(), (Element{{0, 2, -1, -1}}));
  EXPECT_THAT(arrayIn(mesh, "tag").values, ElementsAre(6, 6, 6, 6, 6, 6, 7));
  EXPECT_THAT(arrayIn(mesh, "second").values, ElementsAre(2, 2, 2, 2, 2, 2, 3));
  const auto last = [&](const char* name) {
    return std::vector(arrayIn(mesh, name).values.begin() + 18, arrayIn(mesh, name).values.end());
  };
  EXPECT_THAT(last("f"), ElementsAre(1, 2, 3));
  EXPECT_THAT(last("fibers"), ElementsAre(7, 8, 9));
  EXPECT_EQ(mesh.arrays.size(), 7U);
  for (const char* part : {"single points (1 in", "hexahedra (1 in", "higher order (1 in", "three: uv."})
    EXPECT_THAT(mesh.notices, hasNotice(part));
}

TEST_F(VtkMesh, PolydataAndGridsAreMeshes) {
  const MeshFile shell =
      meshFrom("a.vtk", legacy("POLYDATA\n" + cube() +
                               "POLYGONS 1 5\n4 0 1 2 3\nTRIANGLE_STRIPS 1 5\n4 4 5 7 6\nLINES 1 4\n3 0 4 5\n"
                               "CELL_DATA 3\nSCALARS tag int\nLOOKUP_TABLE default\n1 2 3\n"));
  EXPECT_EQ(totalSize(shell, 2), 2);
  EXPECT_EQ(totalSize(shell, 3), 2);
  EXPECT_THAT(arrayIn(shell, "tag").values, ElementsAre(1, 1, 2, 2, 3, 3));
  const std::string grid = legacy(
      "RECTILINEAR_GRID\nDIMENSIONS 3 2 2\nX_COORDINATES 3 float\n0 1 4\n"
      "Y_COORDINATES 2 float\n0 1\nZ_COORDINATES 2 float\n0 2\n");
  EXPECT_DOUBLE_EQ(totalSize(meshFrom("a.vtk", grid), 4), 8);
  std::string withReturns = grid;
  std::ranges::replace(withReturns, '\n', '\r');
  EXPECT_DOUBLE_EQ(totalSize(meshFrom("a.vtk", withReturns), 4), 8);
  EXPECT_FALSE(vtkFileHoldsImage(put("a.vtk", grid)));
  EXPECT_TRUE(vtkFileHoldsImage(put("a.vtk.gz", gzipped(legacy("STRUCTURED_POINTS\n")))));
}

TEST_F(VtkMesh, PiecesOfALaterVersionAreJoined) {
  const MeshFile mesh = meshFrom("a.vtu", xml(piece() + with(piece(), ">4<", ">9<")));
  EXPECT_THAT(mesh.elements, ElementsAre(Element{{0, 1, 2, -1}}, Element{{3, 4, 5, -1}}));
  EXPECT_THAT(arrayIn(mesh, "tag").values, ElementsAre(4, 9));
  EXPECT_THAT(mesh.notices, hasNotice("2 pieces"));
}

TEST_F(VtkMesh, WhatIsWrittenReadsBack) {
  MeshFile mesh = readMesh({"tests/data/meshes/pair.pts", {}, "tests/data/meshes/pair.lon"});
  mesh.points[0].x = 0.1;
  mesh.arrays.push_back({"V", true, 1, {-80, -40, 0, 20, 40}});
  const std::string bytes = formatVtkMesh(mesh, mesh.arrays, {{"scenario", "text"}});
  EXPECT_THAT(bytes, HasSubstr("Name=\"scenario\""));
  const MeshFile again = meshFrom("a.vtu.gz", gzipped(bytes));
  EXPECT_EQ(again.points.at(0).x, 0.1);
  EXPECT_EQ(again.elements, mesh.elements);
  for (const MeshArray& array : mesh.arrays) EXPECT_EQ(arrayIn(again, array.name).values, array.values);
}

TEST_F(VtkMesh, ARefusalNamesTheCause) {
  for (const auto& [from, to, message] : std::vector<std::array<std::string, 3>>{
           {"0.0<", "0,5<", "'Points', number 9: '0,5' has a comma"},
           {"0.0<", "nan <", "Point 2 has a coordinate that is not a finite number"},
           {"0.0<", "0 1<", "has 10 numbers, and needs 9"},
           {">0 1 2<", ">0 1 3<", "Cell 0 names the point 3"},
           {">5<", ">10<", "Cell 0 has 3 points, but tetrahedra have 4"},
           {">5<", ">41<", "type 41"},
           {" Name=\"tag\"", "", "needs a Name"},
           {"</Piece>", "", "cut short or damaged"}})
    EXPECT_THAT(meshRefusal("a.vtu", xml(with(piece(), from, to))), HasSubstr(message));
  EXPECT_THAT(meshRefusal("a.vtu", xml(R"(<Piece NumberOfPoints="2000000000"/>)")),
              HasSubstr("promises 2000000000 points"));
  EXPECT_THAT(meshRefusal("a.vtp", xml(piece())), HasSubstr("It holds 'UnstructuredGrid'"));
  for (const auto& [from, to, message] : std::vector<std::array<std::string, 3>>{
           {"CELLS 3 15", "CELLS 3 2000000000", "promises 2000000000 numbers"},
           {"0 0 1 1 0 1", "0 0 1,5 1 0 1", "In line 7, '1,5' has a comma"},
           {"int\n0 1 2\n", "int\n0 1\n", "cut short"},
           {"4 5 6 7", "4 5 6 8", "Cell 1 names the point 8"}})
    EXPECT_THAT(meshRefusal("a.vtk", with(mixedCells(), from, to)), HasSubstr(message));
}

}  // namespace
}  // namespace rotorlab
