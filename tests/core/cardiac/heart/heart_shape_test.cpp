#include <algorithm>

#include "core/cardiac/anatomy/heart_surface.h"
#include "core/geometry/nearest_points.h"
#include "tests/support/heart.h"
#include "tests/support/meshes.h"

namespace rotorlab {
namespace {

constexpr const char* onlyTheShape = "conduction.system=off ecg.torso=none ";

double ventricularVolumeOf(const Experiment& experiment) {
  const Results& facts = problemOf(experiment).domain().facts;
  return std::get<double>(
      std::ranges::find(facts, "ventricular_volume_mm3", &Results::value_type::first)->second);
}

std::vector<Point> ventricularSurfaceOf(const Domain& domain, glm::dvec3 (*toBody)(glm::dvec3)) {
  std::vector<Point> points;
  for (const SurfaceNode& sample : sampleSurface(domain, 1)) {
    if (sample.ventricle > 0) points.push_back(pointOf(toBody(vectorOf(sample.place))));
  }
  return points;
}

double medianDistance(const std::vector<Point>& from, const std::vector<Point>& to) {
  const NearestPoints nearest(to);
  std::vector<double> distances(from.size());
  std::ranges::transform(from, distances.begin(), [&](Point point) { return nearest.to(point).distance; });
  std::ranges::sort(distances);
  return distances[distances.size() / 2];
}

TEST(HeartShape, HasTheVentriclesOfThePublicMeanShape) {
  const Experiment ours = experimentOf("heart", onlyTheShape);
  EXPECT_NEAR(ventricularVolumeOf(ours), 144'760, 0.15 * 144'760);
  if (corpus().empty()) GTEST_SKIP() << "ROTORLAB_CORPUS is not set.";
  const Experiment theirs =
      tissueOfFile(corpus() / "hearts/ventricles.vtu", "tissue.method=elements tissue.refine=0");
  const std::vector<Point> own =
      ventricularSurfaceOf(problemOf(ours).domain(), [](glm::dvec3 place) { return place; });
  // That file has y to the head and z to the front, and the base of its left ventricle lies at this place.
  const std::vector<Point> mean = ventricularSurfaceOf(problemOf(theirs).domain(), [](glm::dvec3 place) {
    return glm::dvec3(place.x, -place.z, place.y) - glm::dvec3(22.2, -12.3, 475.8);
  });
  RecordProperty("median_mm", std::to_string(std::max(medianDistance(own, mean), medianDistance(mean, own))));
  EXPECT_LT(medianDistance(own, mean), 3);
  EXPECT_LT(medianDistance(mean, own), 3);
}

TEST(HeartShape, NoNodeJoinsAtriaAndVentriclesAtAnySpacingOrSize) {
  for (const char* changes : {"tissue.dx=2.4", "tissue.dx=1.1", "heart.dilation=1.5 heart.left_wall=18",
                              "heart.right_wall=9 heart.atrial_wall=5"}) {
    const Experiment experiment = experimentOf(
        "heart",
        std::string(onlyTheShape) +
            "tissue.speed=0 tissue.speed_across=0 region.atria.speed=0 region.atria.speed_across=0 " +
            changes);
    const Domain& domain = problemOf(experiment).domain();
    std::array<std::size_t, 4> counts{};
    for (std::size_t node = 0; node < domain.nodeCount(); ++node) {
      std::size_t kinds = 0;
      domain.forEachElementAt(node, [&](std::size_t site, int /*corner*/) {
        if (isLiving(domain.labels[site])) kinds |= domain.labels[site] == label::tissue ? 1U : 2U;
      });
      ++counts.at(kinds);
    }
    EXPECT_GT(std::min(counts[1], counts[2]), 1000) << changes;
    EXPECT_EQ(counts[3], 0) << changes;
  }
}

TEST(HeartShape, WallsAndDilationChangeTheMuscle) {
  const auto volumeWith = [](const char* changes) {
    return ventricularVolumeOf(experimentOf("heart", onlyTheShape + std::string(changes)));
  };
  EXPECT_GT(volumeWith("heart.left_wall=15"), 1.5 * volumeWith(""));
  EXPECT_GT(volumeWith("heart.dilation=1.4"), 1.2 * volumeWith(""));
  EXPECT_THAT(join(experimentOf("heart", onlyTheShape + std::string("heart.atrial_wall=1")).notices, " "),
              HasSubstr("raised to 2.6 mm"));
}

TEST(HeartShape, FibresWindOppositeWaysOnTheTwoSidesOfTheWall) {
  const Experiment experiment = experimentOf("heart", onlyTheShape);
  const Domain& domain = problemOf(experiment).domain();
  const VentricleFrame frame = VentricleFrame::inBody();
  int checked = 0;
  for (std::size_t site = 0; site < domain.labels.size(); ++site) {
    const double depth = domain.fields.at("transmural")[site];
    if (domain.labels[site] != label::tissue || std::abs(domain.fields.at("rotation")[site]) < 150 ||
        std::abs(domain.fields.at("apicobasal")[site] - 0.7) > 0.05)
      continue;
    // On the left free wall, anticlockwise as seen from the base is towards the back.
    const Point fibre = frame.fromDomain(pointOf(fibreOfSite(domain, site)));
    EXPECT_NEAR(glm::degrees(std::atan(fibre.z / -fibre.y)), 60 - 120 * depth, 6);
    ++checked;
  }
  EXPECT_GT(checked, 100);
}

TEST(HeartShape, PublicVentriclesBeatNormallyInTheirOwnTorso) {
  if (corpus().empty()) GTEST_SKIP() << "ROTORLAB_CORPUS is not set.";
  const std::string folder = corpus() / "hearts";
  Scenario scenario = loadScenario("heart");
  changeScenario(scenario, settingsFrom("tissue.shape=" + folder + "/ventricles.vtu"));
  changeScenario(scenario, settingsFrom("heart.detail=classroom tissue.method=voxels ecg.torso=" + folder +
                                        "/torso.ply ecg.electrodes=" + folder + "/electrodes.csv"));
  const RecordedEcg ecg(prepare(scenario), 750);
  const EcgReading reading = ecg.reading();
  EXPECT_THAT(reading.qrs, AllOf(testing::Ge(60), testing::Le(110)));
  EXPECT_THAT(reading.axis, AllOf(testing::Ge(-30), testing::Le(90)));
  EXPECT_GT(ecg.tWave("V5", reading.beats.at(0)), 0.1);
}

TEST(HeartShape, WhatNeedsVentriclesSaysSoOnOtherShapes) {
  for (const char* changes : {"conduction.system=on", "ecg.torso=standard", "heart.detail=classroom"})
    EXPECT_THAT(
        refusalOf([&] { tissueOf(std::string("tissue.width=6 tissue.height=6 tissue.depth=6 ") + changes); }),
        HasSubstr("needs both ventricles"))
        << changes;
}

TEST(HeartRun, GoesOnFromASnapshotBitForBitAndAgreesWithTheHost) {
  const Experiment experiment = experimentOf(
      "heart", "conduction.av_delay=10", {eventAt(20, "move-electrode", "electrode=V1 angle=40 height=0")});
  const auto run = startRun(experiment, testDevice());
  run->advanceTo(165);
  const Snapshot saved = run->simulation().save();
  run->takeSamples();
  const Table first = samplesUntil(*run, 200);
  const auto other = startRun(experiment, testDevice());
  other->simulation().restore(saved);
  Series again(experiment.description().columns.size());
  other->simulation().advance(35, again);
  const auto host = startRun(experiment, nullptr);
  host->simulation().restore(saved);
  Series ofHost(again.columnCount());
  host->simulation().advance(35, ofHost);
  EXPECT_GT(std::abs(first.at("V1_mV").back()), 0.2);
  EXPECT_EQ(tableOf(experiment.description().columns, again).at("V1_mV"), first.at("V1_mV"));
  EXPECT_THAT(tableOf(experiment.description().columns, ofHost).at("V1_mV"),
              testing::Pointwise(testing::DoubleNear(0.01), first.at("V1_mV")));
}

}  // namespace
}  // namespace rotorlab
