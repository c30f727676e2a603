// A file's own description (arrays, origin, direction, scale, unit) is honoured, or the file is refused.
#include <fmt/core.h>

#include <QImage>
#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>

#include "core/geometry/vectors.h"
#include "core/support/files.h"
#include "core/support/text.h"
#include "lib/formats/cube_files.h"
#include "lib/formats/shape_readers.h"
#include "lib/results/field_files.h"
#include "tests/support/fixtures.h"
#include "tests/support/tissue.h"

namespace rotorlab {
namespace {

using testing::Not;

std::string faultFile(const std::string& name) {
  return "tests/data/faults/" + name;
}

std::string saidOf(const Experiment& experiment) {
  return noticesOf(*startRun(experiment, nullptr));
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

auto isAt(double x, double y, double z) {
  return testing::ResultOf([](Point point) { return std::array{point.x, point.y, point.z}; },
                           testing::Pointwise(testing::DoubleNear(1e-6), std::array{x, y, z}));
}

class DescribedFile : public testing::Test {
 protected:
  const Domain& open(const std::string& path, const std::string& changes = {}) {
    experiment = experimentOf(path, changes);
    return problemOf(experiment).domain();
  }

  std::string saved(const std::string& name, const std::string& content) const {
    writeFile(folder / name, content);
    return folder / name;
  }

  /// An image of 4 x 2 x 2 cells.
  std::string image(const std::string& geometry, const std::string& arrays,
                    const std::string& name = "a.vti") const {
    return saved(name, fmt::format(R"(<VTKFile type="ImageData"><ImageData WholeExtent="0 4 0 2 0 2" {}>
<Piece Extent="0 4 0 2 0 2"><CellData>{}</CellData></Piece></ImageData></VTKFile>)",
                                   geometry, arrays));
  }

  /// An array of that image, whose four rows are alike.
  static std::string array(const std::string& name, const std::string& row, int components = 1) {
    return fmt::format(
        R"(<DataArray type="Float32" Name="{0}" NumberOfComponents="{1}" format="ascii">{2} {2} {2} {2}</DataArray>)",
        name, components, row);
  }

  /// The first field, as VTK reads it from the file that a run would write.
  Cubes savedField() const {
    return readCubes(saved("field.vti", formatFieldFile(*startRun(experiment, nullptr), {0}, {})));
  }

  /// FITS cubes like plain.fits, with these cards in place of its steps.
  std::string fitsWith(const std::vector<std::string>& cards) const {
    constexpr std::size_t block = 2880;
    const std::string plain = readFile(faultFile("plain.fits"));
    std::string header = plain.substr(0, plain.find("CDELT1"));
    for (const std::string& card : cards)
      header += fmt::format("{:<8}= {:<70}", split(card, '=')[0], split(card, '=')[1]);
    header += fmt::format("{:<80}END", "EXTNAME = 'extinction'");
    header.resize(block, ' ');
    return saved("a.fits", header + plain.substr(block));
  }

  double opticalDepthOf(const std::string& path) {
    experiment = experimentOf(path);
    const DataTable profile = tablesOf(*startRun(experiment, nullptr))[0];
    return tableOf(profile.columns, profile.rows).at("tau_std").back();
  }

  TemporaryFolder folder;
  Experiment experiment;
};

TEST_F(DescribedFile, AResampledBallIsABall) {
  const Domain& ball = open(faultFile("ball.vti"));
  std::size_t voxels = 0;
  for (std::size_t site = 0; site < ball.labels.size(); ++site) {
    if (ball.labels[site] == label::outside) continue;
    ++voxels;
    EXPECT_LT(glm::length(vectorOf(ball.placement.toFile(ball.positionOfSite(site)))), 10.05);
  }
  EXPECT_NEAR(static_cast<double>(voxels) * std::pow(ball.grid.spacing, 3), 4000 * std::numbers::pi / 3, 120);
}

TEST_F(DescribedFile, AResampledMeshNeedsNoLabels) {
  const std::size_t nodes = open(faultFile("ball.vti")).nodeCount();
  EXPECT_EQ(open(faultFile("ball.vti"), "tissue.label_array=vtkValidPointMask").nodeCount(), nodes);
}

TEST_F(DescribedFile, AMirroredImageTurnsItsFibresAndComesBackMirrored) {
  const Direction plain = open(faultFile("id.vti")).fibres[0];
  EXPECT_GT(plain[0] * plain[1], 0.49);
  EXPECT_EQ(open(faultFile("flip.vti")).fibres[0], (Direction{-plain[0], plain[1], plain[2]}));
  EXPECT_THAT(saidOf(experiment), HasSubstr("mirror image"));
  // The image's points run from x = 0 to -19, and the nodes are the corners of the voxels round them.
  const Cubes field = savedField();
  EXPECT_THAT(field.placement.origin, isAt(0.5, -0.5, -0.5));
  EXPECT_THAT(field.placement.toFile({20, 10, 3}), isAt(-19.5, 9.5, 2.5));
}

TEST_F(DescribedFile, ATurnedImageKeepsItsFibresInSpace) {
  // The index i runs along the file's y, and j along its -x.
  const Domain& domain =
      open(image(R"(Origin="1 2 3" Spacing="1 1 1" Direction="0 -1 0 1 0 0 0 0 1")",
                 array("label", "1 1 1 1") + array("fibre", "0 1 0 0 1 0 0 1 0 0 1 0", 3)));
  EXPECT_EQ(domain.fibres[0], (Direction{1, 0, 0}));
  EXPECT_THAT(savedField().placement.toFile({4, 2, 2}), isAt(-1, 6, 5));
}

TEST_F(DescribedFile, OriginAndUnitComeBackInTheResults) {
  open(faultFile("seg.vti"));
  EXPECT_THAT(savedField().placement.origin, isAt(100, -50, 30));
  EXPECT_THAT(saidOf(experiment), AllOf(HasSubstr("(100, -50, 30)"), HasSubstr("taken as mm")));
  open(faultFile("seg.vti"), "tissue.unit=cm tissue.dx=2.5");
  EXPECT_THAT(savedField().spacing, isAt(0.25, 0.25, 0.25));
  EXPECT_THAT(saidOf(experiment), Not(HasSubstr("taken as mm")));
  const std::string moved =
      saved("a.obj", "v 5 6 7\nv 15 6 7\nv 5 16 7\nv 5 6 17\nf 1 2 3\nf 1 2 4\nf 1 3 4\nf 2 3 4\n");
  open(moved);
  EXPECT_THAT(savedField().placement.origin, isAt(5, 6, 7));
  Settings membrane = settingsFrom("geometry.margin=2 grid.h=2");
  membrane["geometry.shape"] = {moved};
  experiment = prepare({.simulation = "calcium", .parameters = membrane});
  EXPECT_THAT(savedField().placement.origin, isAt(3, 4, 5));
}

TEST_F(DescribedFile, TheNodesOfASheetComeBackOnThePointsOfItsImage) {
  open(saved("a.vtk",
             "# vtk DataFile Version 3.0\nmask\nASCII\nDATASET STRUCTURED_POINTS\nDIMENSIONS 3 2 1\n"
             "SPACING 2 2 2\nORIGIN 7 8 9\nPOINT_DATA 6\nSCALARS s int\nLOOKUP_TABLE default\n1 1 1 1 1 1\n"),
       "tissue.depth=0");
  EXPECT_THAT(savedField().placement.origin, isAt(7, 8, 9));
}

TEST_F(DescribedFile, AGeometryThatCannotBeHonouredIsRefused) {
  for (const auto& [geometry, cause] : {std::pair{R"(Direction="1 0.3 0 0 1 0 0 0 1")", "shears"},
                                        {R"(Spacing="1,5 1,5 1,5")", "decimal points"},
                                        {R"(Origin="1 2")", "must be 3 numbers"}})
    EXPECT_THAT(refusalOf([&, text = geometry] { open(image(text, array("label", "1 1 1 1"))); }),
                HasSubstr(cause));
}

TEST_F(DescribedFile, FibresFromAFileAct) {
  open(faultFile("seg.vti"));
  EXPECT_EQ(experiment.parameters.number("tissue.anisotropy"), 4);
  EXPECT_THAT(saidOf(experiment), HasSubstr("tissue.anisotropy is taken as 4"));
  open(faultFile("seg.vti"), "tissue.anisotropy=1");
  EXPECT_THAT(saidOf(experiment), Not(HasSubstr("anisotropy")));
  open(faultFile("seg.vti"), "tissue.fibre_array=none");
  EXPECT_EQ(experiment.parameters.number("tissue.anisotropy"), 1);
}

TEST_F(DescribedFile, EachLabelCanBeGivenAMeaningAndAnAssumedOneIsSaid) {
  EXPECT_EQ(open(faultFile("layers-123.vti")).labels[17], label::scar);
  EXPECT_THAT(saidOf(experiment), AllOf(HasSubstr("taken as border zone"), HasSubstr("taken as scar")));
  const Domain& layers = open(faultFile("layers-123.vti"), "tissue.label.2=tissue region.epi.label=3");
  EXPECT_EQ(layers.labels[8], label::tissue);
  EXPECT_EQ(layers.labels[17], label::firstNamed);
  EXPECT_THAT(saidOf(experiment), Not(HasSubstr("The label")));

  const Domain& heart =
      open(faultFile("labels-205-500.vti"), "tissue.label.205=scar tissue.label.0=tissue region.r.label=3");
  EXPECT_THAT((std::array{heart.labels[0], heart.labels[8], heart.labels[17]}),
              testing::ElementsAre(label::scar, 500, label::tissue));
  EXPECT_EQ(open(faultFile("labels-205-500.vti"), "tissue.label.500=outside").nodeCount(), 9 * 3 * 3);
  const Experiment again = experimentOf(saved("a.toml", formatScenario(experiment.resolved())));
  EXPECT_EQ(problemOf(again).domain().nodeCount(), 9 * 3 * 3);
}

TEST_F(DescribedFile, AGuessedArrayIsSaidAndCanBeChosen) {
  const std::string path = image("", array("a", "1 1 0 0") + array("b", "0 1 1 1"));
  EXPECT_EQ(open(path).labels[0], label::tissue);
  EXPECT_THAT(saidOf(experiment), HasSubstr("'a' is taken for its labels"));
  EXPECT_EQ(open(path, "tissue.label_array=b").labels[0], label::outside);
  EXPECT_THAT(refusalOf([&] { open(path, "tissue.label_array=c"); }), HasSubstr("a, b"));
}

TEST_F(DescribedFile, WhatTheGridLosesIsSaid) {
  open(image("", array("label", "7 1 1 1")), "tissue.dx=2");
  EXPECT_THAT(saidOf(experiment), HasSubstr("nothing is left of the label 7"));
  EXPECT_THAT(saidOf(tissueOf("tissue.width=4 tissue.height=4 tissue.depth=0.7 tissue.dx=0.5")),
              HasSubstr("tissue.depth = 0.7 mm is rounded to 0.5 mm"));
}

TEST_F(DescribedFile, AFieldImageIsReadAtItsOwnPlaces) {
  const std::string shape = image(R"(Origin="10 0 0")", array("label", "1 1 1 1"));
  image(R"(Origin="18 0 0" Spacing="2 1 1" Direction="-1 0 0 0 1 0 0 0 1")", array("f", "1 2 3 4"), "f.vti");
  EXPECT_THAT(std::span(open(shape, "fields.f=f.vti").fields.at("f")).first(4),
              testing::ElementsAre(4, 4, 3, 3));
  image(R"(Origin="50 0 0")", array("f", "1 2 3 4"), "f.vti");
  EXPECT_THAT(std::span(open(shape, "fields.f=f.vti").fields.at("f")).first(4),
              testing::ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(saidOf(experiment), HasSubstr("f.vti is stretched"));
}

TEST_F(DescribedFile, SixteenBitLabelsKeepTheirNumbers) {
  EXPECT_THAT(readMask(faultFile("l16.png")).labels, testing::Contains(1));
  QImage picture(3, 1, QImage::Format_Grayscale16);
  std::ranges::copy(std::array<quint16, 3>{0, 205, 500}, reinterpret_cast<quint16*>(picture.scanLine(0)));
  ASSERT_TRUE(picture.save(QString::fromStdString(folder / "a.png")));
  EXPECT_THAT(readMask(folder / "a.png").labels, testing::ElementsAre(0, 205, 500));
}

TEST_F(DescribedFile, OrdinarySurfacesAreRead) {
  for (const char* name : {"dcomma.obj", "cr.obj", "dupface.stl"})
    EXPECT_EQ(open(faultFile(name)).nodeCount(), 2016) << name;
  EXPECT_EQ(open(faultFile("slashes.obj")).nodeCount(), 2197);
  const std::size_t tetrahedron = open(faultFile("nan.ply")).nodeCount();
  const std::string points = "v 0 0 0 1 0 0\nv 10 0 0 # red\nv 0 10 0\nv 0 0 \\\n 10\n";
  EXPECT_EQ(
      open(saved("a.obj", points + "f -4/1 -2/1 -3/1\nf 1//2 2//2 4//2\nf\t1 4 3\nf 2 3 4\n")).nodeCount(),
      tetrahedron);
  const std::string facet = "solid\rfacet\router loop\rvertex 0 0 3,5\rvertex 0 1 0\rvertex 1 0 0\rendloop\r";
  EXPECT_THAT(readSurface(saved("a.stl", facet)).points.at(0), isAt(0, 0, 3.5));
}

TEST_F(DescribedFile, ALegacyFileOfTetrahedraIsAMeshAndNotAnImage) {
  const Domain& cube = open(faultFile("cube-tets.vtk"));
  EXPECT_EQ(cube.nodeCount(), 13 * 13 * 13);
  EXPECT_THAT(saidOf(experiment), HasSubstr("The shape has fibres"));
}

TEST_F(DescribedFile, ARefusalNamesTheTrueCause) {
  const std::string cube = readFile(faultFile("slashes.obj"));
  for (const auto& [path, cause] : std::vector<std::pair<std::string, std::string>>{
           {saved("a.obj", replaced(cube, "v 0 0 6", "v 0 0 6,000")), "a.obj:2: '6,000' is ambiguous"},

           {saved("a.stl", readFile(faultFile("dupface.stl")).substr(0, 500)), "cut short"},

           {saved("a.vtu", "x"), "not XML"},

           {saved("a.nii.gz", "x"), "does not start with a NIfTI header"},
           {faultFile("minus.toml"), "typographic minus"}})
    EXPECT_THAT(refusalOf([&, &file = path] { open(file); }), HasSubstr(cause));
  EXPECT_THAT(refusalOf([] { tissueOf("tissue.shape=a.xdmf"); }),
              HasSubstr("no reader for this kind of mesh"));
  open(saved("b.obj", cube + "f 1 2 8\nf 1 4 8\nf 1 2 4\nf 2 4 8\nf 2 4 8\nf 1 2 4\nf 2 4 8\n"));
  EXPECT_THAT(saidOf(experiment), HasSubstr("of its edges are open or branch"));
}

TEST_F(DescribedFile, EveryWayOfGivingAScaleGivesOneOpticalDepth) {
  for (const char* name : {"plain.fits", "cd.fits", "packed.h5", "netcdf-km.h5"})
    EXPECT_NEAR(opticalDepthOf(faultFile(name)), 0.7, 1e-6) << name;
  EXPECT_NEAR(opticalDepthOf(fitsWith({"CDELT1=1", "CDELT2=1", "CDELT3=0.2", "PC3_3=0.5"})), 0.7, 1e-6);
  EXPECT_NEAR(opticalDepthOf(fitsWith({"CDELT1=1", "CDELT2=1", "CDELT3=0.001", "CUNIT1='cm'", "CUNIT2='cm'",
                                       "CUNIT3='m'", "BUNIT='mm-1'"})),
              7, 1e-5);
  EXPECT_NEAR(opticalDepthOf(fitsWith({"CDELT3=0.1", "BUNIT='arbitrary'"})), 0.7, 1e-6);
  EXPECT_THAT(saidOf(experiment), HasSubstr("'arbitrary', is not known"));
  EXPECT_NEAR(opticalDepthOf(fitsWith({})), 7, 1e-5);
  EXPECT_THAT(saidOf(experiment),
              AllOf(HasSubstr("no spacing along x, y, z"), HasSubstr("medium.epsilon = 0.01")));
}

TEST_F(DescribedFile, CubesThatCannotBeHonouredAreRefused) {
  for (const auto& [cards, cause] : std::vector<std::pair<std::vector<std::string>, std::string>>{
           {{"CD1_1=0.1", "CD1_2=0.1"}, "turned or sheared"},
           {{"CDELT1='wide'"}, "CDELT1 is not a number"},
           {{"CUNIT1='deg'", "CUNIT3='Hz'"}, "not both known lengths"},
           {{"BUNIT='cm2/g'"}, "per length"}})
    EXPECT_THAT(refusalOf([&, &own = cards] { experimentOf(fitsWith(own)); }), HasSubstr(cause));
  EXPECT_THAT(refusalOf([] { experimentOf(faultFile("transposed.h5")); }), HasSubstr("Transpose it"));
}

TEST_F(DescribedFile, TheAxesOfCubesComeBackInEveryFormat) {
  const auto resultsOf = [&](const std::string& step, const std::string& changes) {
    experiment = experimentOf(fitsWith({"CDELT1=" + step, "CDELT2=0.1", "CDELT3=0.2", "CRPIX1=3", "CRVAL1=5",
                                        "CRPIX3=1", "CRVAL3=40", "CUNIT1='km'"}),
                              "sun.flux=5 medium.source=0 rays.polar=1 rays.azimuths=4 " + changes);
    const auto run = startRun(experiment, nullptr);
    run->advanceTo(1);
    const Cubes cubes = arraysOf(*run).at(0);
    writeCubes(cubes, folder / ("out" + cubes.extension));
    return readCubes(folder / ("out" + cubes.extension));
  };
  const auto fluxIn = [](const Cubes& cubes) {
    return std::ranges::find(cubes.arrays, "Hx", &Cube::name)->values[100];
  };
  const double forwards = fluxIn(resultsOf("0.1", ""));
  EXPECT_GT(forwards, 0.01);
  for (const std::string format : {"fits", "h5", "vti"}) {
    const Cubes cubes = resultsOf("-0.1", "output.format=" + format);
    EXPECT_THAT(cubes.placement.origin, isAt(5.2, 0, 40)) << format;
    EXPECT_THAT(signedSpacingOf(cubes), isAt(-0.1, 0.1, 0.2)) << format;
    EXPECT_EQ(cubes.lengthUnit, format == "vti" ? "" : "km");
    EXPECT_EQ(fluxIn(cubes), -forwards) << format;
  }
  EXPECT_THAT(savedField().spacing, isAt(0.1, 0.1, 0.2));
  EXPECT_THAT(savedField().placement.origin, isAt(5.2, 0, 40));
}

}  // namespace
}  // namespace rotorlab
