#include "lib/formats/shape_readers.h"

#include <fmt/core.h>
#include <rapidcheck.h>

#include <QImage>
#include <algorithm>

#include "core/simulation/linked_files.h"
#include "core/support/files.h"
#include "tests/support/damage.h"
#include "tests/support/tissue.h"

namespace rotorlab {
namespace {

using Quad = std::array<int, 4>;
constexpr std::array<Quad, 6> boxFaces = {
    {{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}}};

/// Of a box of 6 x 4 x 3 away from the origin.
std::string boxCorner(int corner, double scale) {
  return fmt::format("{} {} {}\n", scale * (10 + 6 * (corner & 1)), scale * (-2 + 4 * (corner >> 1 & 1)),
                     scale * 3 * (corner >> 2));
}

std::string boxAs(const std::string& format, std::size_t faces = 6, double scale = 1) {
  std::string points;
  std::string polygons;
  for (int corner = 0; corner < 8; ++corner)
    points += (format == "obj" ? "v " : "") + boxCorner(corner, scale);
  for (const auto [a, b, c, d] : std::span(boxFaces).first(faces)) {
    if (format == "obj") polygons += fmt::format("f {} {} {} {}\n", a + 1, b + 1, c + 1, d + 1);
    if (format == "ply") polygons += fmt::format("4 {} {} {} {}\n", a, b, c, d);
    if (format != "stl") continue;
    for (const auto& [second, third] : {std::pair(b, c), std::pair(c, d)}) {
      polygons +=
          fmt::format("facet normal 0 0 0\nouter loop\nvertex {}vertex {}vertex {}endloop\nendfacet\n",
                      boxCorner(a, scale), boxCorner(second, scale), boxCorner(third, scale));
    }
  }
  if (format == "stl") return "solid box\n" + polygons + "endsolid box\n";
  const std::string header = fmt::format(
      "ply\nformat ascii 1.0\nelement vertex 8\nproperty float x\nproperty float y\nproperty float z\n"
      "element face {}\nproperty list uchar int vertex_indices\nend_header\n",
      faces);
  return (format == "ply" ? header : "") + points + polygons;
}

/// 3 x 2 x 1 cells of 2 mm.
std::string imageWith(const std::string& labels, const std::string& lastFibre = "0 0 2") {
  return fmt::format(
      R"(<VTKFile type="ImageData"><ImageData WholeExtent="0 3 0 2 0 1" Spacing="2 2 2"><Piece Extent="0 3 0 2 0 1"><CellData>
<DataArray type="Float32" Name="other" format="ascii">9 9 9 9 9 9</DataArray>
<DataArray type="Int32" Name="Labels" format="ascii">{}</DataArray>
<DataArray type="Float32" Name="fibers" NumberOfComponents="3" format="ascii">0 0 0 1 0 0 1 0 0 1 0 0 1 0 0 {}</DataArray>
</CellData></Piece></ImageData></VTKFile>)",
      labels, lastFibre);
}

constexpr const char* legacyMask =
    "# vtk DataFile Version 3.0\nmask\nASCII\nDATASET STRUCTURED_POINTS\nDIMENSIONS 2 1 2\n"
    "SPACING 3 3 3\nORIGIN 0 0 0\nPOINT_DATA 4\nSCALARS s int\nLOOKUP_TABLE default\n255 0 255 255\n";

class ShapeFile : public testing::Test {
 protected:
  const Domain& open(const std::string& name, const std::string& changes = {}) {
    experiment = experimentOf(folder / name, changes);
    return problemOf(experiment).domain();
  }

  const Domain& openText(const std::string& name, const std::string& content,
                         const std::string& changes = {}) {
    writeFile(folder / name, content);
    return open(name, changes);
  }

  std::string refusalOfText(const std::string& name, const std::string& content) {
    return refusalOf([&] { openText(name, content); });
  }

  TemporaryFolder folder;
  Experiment experiment;
};

TEST_F(ShapeFile, EverySurfaceFormatGivesTheSameBoxHoweverItWasSaved) {
  for (const std::string format : {"stl", "ply", "obj"}) {
    const std::string windows = "\xEF\xBB\xBF" + join(split(boxAs(format), '\n'), "\r\n");
    for (const std::string& content : {boxAs(format), windows, windows.substr(3)}) {
      EXPECT_EQ(openText("Box." + format, content).nodeCount(), 13 * 9 * 7) << format;
    }
  }
  EXPECT_EQ(openText("BOX.STL", boxAs("stl")).nodeCount(), 13 * 9 * 7);
}

TEST_F(ShapeFile, AnOpenSurfaceIsAThinWallAndSaysWhereItIsOpen) {
  EXPECT_EQ(openText("cup.obj", boxAs("obj", 5)).dimensions(), 2);
  EXPECT_THAT(experiment.notices,
              testing::Contains(AllOf(HasSubstr("thin wall"), HasSubstr("4 of its edges are open"))));
}

TEST_F(ShapeFile, AnOddUnitOrNoContentIsRefusedWithTheRemedy) {
  EXPECT_THAT(refusalOfText("metres.ply", boxAs("ply", 6, 0.001)),
              HasSubstr("With tissue.unit = m it is 6 mm"));
  EXPECT_EQ(open("metres.ply", "tissue.unit=m").nodeCount(), 13 * 9 * 7);
  EXPECT_THAT(refusalOfText("none.stl", ""), HasSubstr("empty"));
  EXPECT_THAT(refusalOf([&] { open("absent.stl"); }), HasSubstr("absent.stl: cannot be read"));
}

TEST_F(ShapeFile, AnImageGivesLabelsFibresAndRegions) {
  const Domain& domain =
      openText("heart.vti", imageWith("0 1 2 3 1 5"), "tissue.dx=1 region5.conductivity=0.2");
  EXPECT_EQ(domain.labels[domain.grid.nodeAt(0, 0, 0)], label::outside);
  EXPECT_EQ(domain.labels[domain.grid.nodeAt(4, 1, 1)], label::border);
  EXPECT_EQ(domain.labels[domain.grid.nodeAt(5, 3, 0)], 5);
  EXPECT_EQ(domain.fibres[domain.grid.nodeAt(5, 3, 0)], (Direction{0, 0, 1}));

  const TemporaryFolder elsewhere;
  writeFile(elsewhere / "saved.toml", formatScenario(experiment.resolved()));
  EXPECT_EQ(prepare(loadScenario(elsewhere / "saved.toml")).parameters.number("region5.conductivity"), 0.2);
}

TEST_F(ShapeFile, AnImageKeepsEveryArrayOfOneComponentByName) {
  writeFile(folder / "a.vti", imageWith("0 1 2 3 1 5"));
  const std::map<std::string, std::vector<float>> expected = {{"Labels", {0, 1, 2, 3, 1, 5}},
                                                              {"other", {9, 9, 9, 9, 9, 9}}};
  EXPECT_EQ(readLabelImage(folder / "a.vti").arrays, expected);
}

TEST_F(ShapeFile, ALegacyImageWithOneValueIsAMask) {
  const Domain& domain = openText("mask.vtk", legacyMask);
  EXPECT_EQ(std::ranges::count(domain.labels, label::tissue), 3);
}

TEST_F(ShapeFile, BadLabelsAndFibresAreNamedWithTheirVoxel) {
  EXPECT_THAT(refusalOfText("a.vti", imageWith("0 1 1")), HasSubstr("cannot be read as VTK image data"));
  EXPECT_THAT(refusalOfText("a.vti", imageWith("0 0 0 0 0 0")), HasSubstr("the mask is empty"));
  EXPECT_THAT(refusalOfText("a.vti", imageWith("0 1 1 1 -42 1")),
              HasSubstr("voxel (1, 1, 0) has the label -42"));
  EXPECT_THAT(refusalOfText("a.vti", imageWith("0 1 1 1 1 1", "0 0 0")),
              HasSubstr("the fibre of voxel (2, 1, 0) is (0, 0, 0)"));
  EXPECT_THAT(refusalOfText("a.vti", imageWith("0 1 1 1 1 1", "nan 0 1")), HasSubstr("voxel (2, 1, 0)"));
}

TEST_F(ShapeFile, APictureGivesTissueScarAndBorderByColour) {
  QImage picture(4, 2, QImage::Format_ARGB32);
  picture.fill(Qt::black);
  ASSERT_TRUE(picture.save(QString::fromStdString(folder / "dark.png")));
  EXPECT_THAT(refusalOf([&] { open("dark.png"); }), HasSubstr("the mask is empty"));
  picture.setPixelColor(0, 0, Qt::white);
  picture.setPixelColor(1, 0, Qt::red);
  picture.setPixelColor(2, 0, Qt::yellow);
  picture.setPixelColor(3, 0, QColor(255, 255, 255, 0));
  for (const QImage::Format format :
       {QImage::Format_ARGB32, QImage::Format_Indexed8, QImage::Format_RGBA64}) {
    ASSERT_TRUE(picture.convertToFormat(format).save(QString::fromStdString(folder / "mask.png")));
    EXPECT_EQ(readMask(folder / "mask.png").labels, (std::vector<float>{0, 0, 0, 0, 1, 3, 2, 0})) << format;
  }
  EXPECT_EQ(open("mask.png", "tissue.width=8 tissue.dx=1").grid.ny, 5);
}

TEST_F(ShapeFile, AnyLabelCanBeNamedAndAnArrayCanBeAFactor) {
  const Domain& sheet =
      openText("a.vti", imageWith("0 1 1 205 500 3"),
               "tissue.dx=1 region.wall.label=3 region205.conductivity=0.2 spatial.cell.p.tau_d=other/6");
  EXPECT_EQ(sheet.labels[sheet.grid.nodeAt(5, 3, 0)], label::firstNamed);
  EXPECT_EQ(sheet.labels[sheet.grid.nodeAt(2, 3, 0)], 500);
  EXPECT_THAT(fieldNamed(*startRun(experiment, nullptr), "spatial.cell.p.tau_d"), testing::Each(1.5));
}

TEST_F(ShapeFile, APictureIsASheetAndAnotherIsAFactorAlsoAfterPacking) {
  QImage picture(4, 2, QImage::Format_RGB32);
  picture.fill(Qt::white);
  picture.setPixelColor(0, 0, Qt::red);
  ASSERT_TRUE(picture.save(QString::fromStdString(folder / "mask.png")));
  picture.fill(Qt::white);
  picture.setPixelColor(3, 1, QColor(51, 51, 51));
  ASSERT_TRUE(picture.save(QString::fromStdString(folder / "grey.png")));
  const Domain& sheet = open("mask.png",
                             "tissue.depth=0 tissue.width=8 tissue.dx=0.5 fields.g=grey.png "
                             "spatial.cell.p.tau_d=1+g spatial.tissue.diffusion=grey.png");
  EXPECT_EQ(sheet.grid.nodeCount(), 16 * 8);
  EXPECT_EQ(sheet.labels[sheet.grid.nodeAt(3, 4)], label::scar);

  const TemporaryFolder elsewhere;
  writeFile(elsewhere / "saved.toml", formatScenario(selfContained(experiment.resolved())));
  std::filesystem::remove(folder / "grey.png");
  const auto run = startRun(experimentOf(elsewhere / "saved.toml"), nullptr);
  EXPECT_FLOAT_EQ(fieldNamed(*run, "spatial.cell.p.tau_d").at(15), 1.2F);
  EXPECT_FLOAT_EQ(fieldNamed(*run, "spatial.tissue.diffusion").at(15), 0.2F);
  EXPECT_EQ(fieldNamed(*run, "spatial.tissue.diffusion").at(11), 1);
}

TEST_F(ShapeFile, ADamagedFileIsReadOrRefusedByName) {
  QImage picture(9, 9, QImage::Format_RGB32);
  picture.fill(Qt::white);
  picture.save(QString::fromStdString(folder / "a.png"));
  const std::vector<std::pair<std::string, std::string>> samples = {{"a.stl", boxAs("stl")},
                                                                    {"a.ply", boxAs("ply")},
                                                                    {"a.obj", boxAs("obj")},
                                                                    {"a.vtk", legacyMask},
                                                                    {"a.vti", imageWith("0 1 2 3 1 5")},
                                                                    {"a.png", readFile(folder / "a.png")}};
  for (const auto& sample : samples) {
    EXPECT_TRUE(rc::check(sample.first, [&] {
      const std::string content = damaged(sample.second);
      const std::string refusal = refusalOf([&] { openText(sample.first, content, "tissue.dx=2"); });
      RC_ASSERT(refusal == "no error" || refusal.find(sample.first) != std::string::npos);
    }));
  }
}

TEST_F(ShapeFile, BinaryPlyIsReadInBothByteOrders) {
  using namespace std::string_literals;
  const std::string header =
      " 1.0\nelement vertex 1\nproperty float x\nproperty short y\nproperty uchar z\nend_header\n";
  for (const std::string& content :
       {"ply\nformat binary_big_endian" + header + "\x3F\xC0\0\0\xFF\xFE\xC8"s,
        "ply\nformat binary_little_endian" + header + "\0\0\xC0\x3F\xFE\xFF\xC8"s}) {
    writeFile(folder / "a.ply", content);
    const Point point = readSurface(folder / "a.ply").points.at(0);
    EXPECT_THAT((std::array{point.x, point.y, point.z}), testing::ElementsAre(1.5, -2, 200));
  }
}

TEST(ShapeReaders, APublishedMeshIsClosed) {
  if (corpus().empty()) GTEST_SKIP() << "ROTORLAB_CORPUS is not set.";
  const Surface surface = readSurface(corpus() / "geometry/cru_ttubule.ply");
  EXPECT_GT(surface.triangles.size(), 1000);
  EXPECT_EQ(refusalOf([&] { requireClosed(surface, "mesh"); }), "no error");
}

}  // namespace
}  // namespace rotorlab
