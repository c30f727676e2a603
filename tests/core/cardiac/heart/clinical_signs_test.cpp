#include <algorithm>
#include <numeric>

#include "tests/support/heart.h"

namespace rotorlab {
namespace {

using std::ranges::max;
using std::ranges::min;
using testing::Each;
using testing::Ge;
using testing::Le;

auto isFrom(double least, double most) {
  return AllOf(Ge(least), Le(most));
}

void expectSinusBeat(const EcgReading& reading) {
  EXPECT_THAT(reading.pr, isFrom(120, 200));
  EXPECT_THAT(reading.qrs, isFrom(70, 110));
  EXPECT_THAT(reading.axis, isFrom(-30, 90));
}

/// For how many ms a wave lies beyond a level.
std::ptrdiff_t timeBeyond(const std::vector<double>& wave, double level) {
  return std::ranges::count_if(wave, [level](double value) { return value / level > 1; });
}

double spreadOf(const std::vector<double>& intervals) {
  return (max(intervals) - min(intervals)) /
         (std::reduce(intervals.begin(), intervals.end()) / static_cast<double>(intervals.size()));
}

Event atrialProbe() {
  return eventAt(0, "probe", "x=-66 y=-20 z=0");
}

TEST(HeartSigns, TheNormalBeatIsNormal) {
  const RecordedEcg ecg(experimentOf("heart"), 1600);
  const EcgReading reading = ecg.reading();
  ASSERT_EQ(reading.beats.size(), 2);
  expectSinusBeat(reading);
  EXPECT_EQ(reading.rate, 70);
  EXPECT_THAT(reading.qt, isFrom(350, 450));
  const EcgReading::Beat beat = reading.beats[1];
  EXPECT_THAT(max(ecg.wave("II", beat.pOnset, beat.pOnset + 90)), isFrom(0.05, 0.25));
  EXPECT_GT(min(ecg.wave("II", beat.pOnset, beat.pOnset + 90)), -0.02);
  std::vector<double> sharesOfR;
  for (const char* lead : {"V1", "V2", "V3", "V4", "V5", "V6"})
    sharesOfR.push_back(max(ecg.qrs(lead, beat)) / (max(ecg.qrs(lead, beat)) - min(ecg.qrs(lead, beat))));
  EXPECT_TRUE(std::ranges::is_sorted(sharesOfR)) << testing::PrintToString(sharesOfR);
  EXPECT_LT(sharesOfR[0], 0.3);
  EXPECT_GT(sharesOfR[4], 0.5);
  for (const char* lead : {"I", "II", "V4", "V5", "V6"}) EXPECT_GT(ecg.tWave(lead, beat), 0.1) << lead;
  EXPECT_LT(ecg.tWave("aVR", beat), -0.1);
  EXPECT_EQ(ecg.warnings, "");
}

TEST(HeartSigns, ALeftBundleBranchBlock) {
  const RecordedEcg ecg(experimentOf("heart-lbbb"), 800);
  const EcgReading::Beat beat = ecg.reading().beats.at(0);
  EXPECT_GE(beat.end - beat.onset, 120);
  for (const char* lead : {"I", "V6"}) {
    EXPECT_GT(timeBeyond(ecg.qrs(lead, beat), 0.3), 60) << lead;
    EXPECT_GT(min(ecg.wave(lead, beat.onset, beat.onset + 60)), -0.03) << lead << " has a q.";
  }
  EXPECT_LT(min(ecg.qrs("V1", beat)), -1.5);
  EXPECT_LT(max(ecg.wave("V1", beat.onset, beat.end - 30)), 0.1);
  EXPECT_GT(ecg.tWave("V1", beat), 0.3);
  EXPECT_LT(ecg.tWave("V6", beat), 0);
}

TEST(HeartSigns, ARightBundleBranchBlock) {
  const RecordedEcg ecg(experimentOf("heart-rbbb"), 800);
  const EcgReading::Beat beat = ecg.reading().beats.at(0);
  EXPECT_GE(beat.end - beat.onset, 120);
  const std::vector<double> v1 = ecg.qrs("V1", beat);
  const auto s = std::ranges::min_element(v1);
  EXPECT_GT(*std::max_element(v1.begin(), s), 0.2);
  EXPECT_LT(*s, -0.2);
  EXPECT_GT(*std::max_element(s, v1.end()), 0.4);
  for (const char* lead : {"I", "V6"}) EXPECT_GT(timeBeyond(ecg.qrs(lead, beat), -0.1), 40) << lead;
}

TEST(HeartSigns, CuttingTheLeftBundleBlocksItAndErasingMendsIt) {
  const Experiment whole = experimentOf("heart");
  const std::vector<Scenery::Label>& labels = problemOf(whole).domain().scenery.labels;
  const Point trunk = std::ranges::find(labels, "Left bundle", &Scenery::Label::text)->places.at(1);
  const std::string brush =
      "radius=3 x=" + formatExact(trunk.x) + " y=" + formatExact(trunk.y) + " z=" + formatExact(trunk.z);
  const EcgReading reading =
      RecordedEcg(experimentOf("heart", "", {eventAt(0, "cut", brush), eventAt(700, "erase", brush)}), 1250)
          .reading();
  ASSERT_EQ(reading.beats.size(), 2);
  EXPECT_GE(reading.beats[0].end - reading.beats[0].onset, 120);
  EXPECT_LE(reading.beats[1].end - reading.beats[1].onset, 110);
}

TEST(HeartSigns, AClickOnAVentricleGivesAWideBeatWithoutP) {
  const RecordedEcg ecg(
      experimentOf("heart", "conduction.rate=0", {eventAt(50, "stimulate", "x=55 y=-25 z=-20")}), 700);
  EXPECT_GE(ecg.reading().qrs, 120);
  EXPECT_TRUE(std::isnan(ecg.reading().pr));
}

TEST(HeartSigns, AnAccessoryPathwayGivesADeltaWaveUntilItIsCut) {
  const Point end =
      problemOf(experimentOf("heart")).domain().atria.value_or(AtrialLandmarks()).accessoryPathways[1][0];
  const std::string brush =
      "x=" + formatExact(end.x) + " y=" + formatExact(end.y) + " z=" + formatExact(end.z);
  const RecordedEcg ecg(experimentOf("heart-wpw", "", {eventAt(700, "cut", brush)}), 1250);
  const std::vector<EcgReading::Beat> beats = ecg.reading().beats;
  ASSERT_EQ(beats.size(), 2);
  EXPECT_LT(beats[0].onset - beats[0].pOnset, 120);
  EXPECT_GE(beats[0].end - beats[0].onset, 110);
  // The first 40 ms rise, but slowly.
  EXPECT_THAT(ecg.qrs("I", beats[0]).at(40) / max(ecg.qrs("I", beats[0])), isFrom(0.05, 0.4));
  EXPECT_THAT(beats[1].onset - beats[1].pOnset, isFrom(120, 200));
  EXPECT_LE(beats[1].end - beats[1].onset, 110);
}

TEST(HeartSigns, APacedBeatIsWideAndPointsUp) {
  const EcgReading reading = RecordedEcg(experimentOf("heart-paced"), 1850).reading();
  EXPECT_NEAR(reading.rate, 60, 1);
  EXPECT_GE(reading.qrs, 120);
  EXPECT_THAT(reading.axis, isFrom(-120, -30));
}

TEST(HeartSigns, APotassiumBlockerLengthensQtAlone) {
  const std::vector<EcgReading::Beat> beats =
      RecordedEcg(experimentOf("heart-long-qt"), 1950).reading().beats;
  ASSERT_EQ(beats.size(), 2);
  EXPECT_LE(beats[0].tEnd - beats[0].onset, 450);
  EXPECT_GT(beats[1].tEnd - beats[1].onset, beats[0].tEnd - beats[0].onset + 100);
  EXPECT_NEAR(beats[1].end - beats[1].onset, beats[0].end - beats[0].onset, 5);
}

TEST(HeartSigns, IschaemiaLiftsTheStSegmentOverIt) {
  const RecordedEcg ecg(experimentOf("heart-ischaemia"), 1300);
  const std::vector<EcgReading::Beat> beats = ecg.reading().beats;
  ASSERT_EQ(beats.size(), 2);
  const auto lift = [&](const char* lead) {
    return ecg.wave(lead, beats[1].onset, beats[1].end + 40).back() -
           ecg.wave(lead, beats[0].onset, beats[0].end + 40).back();
  };
  EXPECT_GT(lift("V2"), 0.2);
  EXPECT_GT(lift("V3"), 0.2);
  EXPECT_LT(lift("III"), -0.03);
}

TEST(HeartArrhythmia, WenckebachLengthensPrUntilABeatIsDropped) {
  const RecordedEcg ecg(experimentOf("heart-av-block", "", {atrialProbe()}), 4500);
  const EcgReading reading = ecg.reading();
  const std::vector<double> cycles = intervalsOf(onsetsOf(reading));
  const auto pause = std::ranges::max_element(cycles);
  EXPECT_GT(*pause, 1.5 * 750);
  EXPECT_EQ(ecg.firings(1).size(), reading.beats.size() + 1);
  ASSERT_GE(pause - cycles.begin(), 2);
  const auto prOf = [&](std::ptrdiff_t index) {
    const EcgReading::Beat& beat = reading.beats.at(static_cast<std::size_t>(index));
    return beat.onset - beat.pOnset;
  };
  for (std::ptrdiff_t beat = 0; beat < pause - cycles.begin(); ++beat)
    EXPECT_GT(prOf(beat + 1), prOf(beat) + 5);
  EXPECT_NEAR(prOf(pause - cycles.begin() + 1), prOf(0), 15);
}

TEST(HeartArrhythmia, FlutterIsRegularAndALineAcrossTheIsthmusEndsIt) {
  const RecordedEcg ecg(
      experimentOf(
          "heart-flutter", "",
          {atrialProbe(), eventAt(3500, "obstacle", "x=-44 y=-23 z=-26 x2=-52 y2=-4 z2=-34 radius=8")}),
      4600);
  std::vector<double> firings = ecg.firings(1);
  EXPECT_LE(std::ranges::count_if(firings, [](double time) { return time > 3900; }), 1) << "A sinus beat.";
  std::erase_if(firings, [](double time) { return time < 500 || time > 3500; });
  EXPECT_THAT(intervalsOf(firings), Each(isFrom(190, 260)));
  const EcgReading reading = ecg.reading(1000, 3500);
  ASSERT_GE(reading.beats.size(), 3);
  EXPECT_LE(2 * reading.beats.size(), firings.size());
  EXPECT_LT(spreadOf(intervalsOf(onsetsOf(reading))), 0.06);
  EXPECT_LE(reading.qrs, 110);
  EXPECT_TRUE(std::isnan(reading.pr));
}

TEST(HeartArrhythmia, AtrialFibrillationGivesAnIrregularNarrowResponse) {
  const RecordedEcg ecg(experimentOf("heart-af", "", {eventAt(0, "probe", "x=-12 y=40 z=15")}), 6000);
  EXPECT_GT(ecg.firings(1).size(), 30);
  EXPECT_GT(ecg.firings(1).back(), 5700);
  const EcgReading reading = ecg.reading();
  ASSERT_GE(reading.beats.size(), 7);
  EXPECT_GT(spreadOf(intervalsOf(onsetsOf(reading))), 0.3);
  for (const EcgReading::Beat& beat : reading.beats) EXPECT_LE(beat.end - beat.onset, 110);
  EXPECT_TRUE(std::isnan(reading.pr));
  EXPECT_EQ(ecg.warnings, "");
}

TEST(HeartArrhythmia, ScarTachycardiaIsRegularAndAblationEndsIt) {
  const RecordedEcg ecg(experimentOf("heart-vt", "", {eventAt(0, "probe", "x=-10 y=-78 z=-20")}), 5400);
  std::vector<double> firings = ecg.firings(1);
  EXPECT_EQ(std::ranges::count_if(firings, [](double time) { return time > 4100; }), 1);
  std::erase_if(firings, [](double time) { return time < 1900 || time > 3800; });
  ASSERT_GE(firings.size(), 5);
  EXPECT_THAT(intervalsOf(firings), Each(isFrom(300, 400)));
  EXPECT_THAT(ecg.reading(1500, 3600).rate, isFrom(150, 200));
  EXPECT_GE(ecg.reading(1500, 3600).qrs, 120);
  EXPECT_THAT(ecg.reading(4100).pr, isFrom(120, 200));
  EXPECT_LT(ecg.reading(4100).qrs, 120);
  EXPECT_EQ(ecg.warnings, "");
}

TEST(HeartArrhythmia, ROnTStartsFibrillationAndSinusRhythmFollowsTheShock) {
  const RecordedEcg ecg(experimentOf("heart-vf", "", {eventAt(0, "probe", "x=-10 y=-78 z=-20")}), 5800);
  expectSinusBeat(ecg.reading(0, 570));
  std::vector<double> firings = ecg.firings(1);
  std::erase_if(firings, [](double time) { return time < 1700 || time >= 4000; });
  EXPECT_GE(firings.size(), 9) << "Over 230 a minute.";
  EXPECT_GT(spreadOf(intervalsOf(firings)), 0.15);
  const EcgReading during = ecg.reading(0, 3990);
  EXPECT_TRUE(std::isnan(during.rate) && std::isnan(during.qrs)) << during.text();
  expectSinusBeat(ecg.reading(4400));
}

}  // namespace
}  // namespace rotorlab
