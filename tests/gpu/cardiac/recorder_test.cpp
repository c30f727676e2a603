#include <cmath>

#include "core/support/random.h"
#include "gpu/cardiac/measure/device_recorder.h"
#include "tests/support/fixtures.h"

namespace rotorlab {
namespace {

double worstDifference(const std::vector<float>& a, const std::vector<float>& b) {
  double worst = 0;
  for (std::size_t i = 0; i < a.size(); ++i)
    worst = std::isnan(a[i]) != std::isnan(b[i]) ? HUGE_VAL : std::fmax(worst, std::abs(a[i] - b[i]));
  return worst;
}

/// Every node fires every 10 ms.
HostField activationsAt(int time, std::size_t nodes) {
  return HostField(std::vector(nodes, time < 10 ? NAN : static_cast<float>(time - time % 10)));
}

HostField sinesAt(int time, const std::vector<double>& frequencies) {
  std::vector<float> values(frequencies.size());
  for (std::size_t node = 0; node < values.size(); ++node)
    values[node] = static_cast<float>(-40 + 45 * std::sin(0.0062832 * frequencies[node] * time + 1));
  return HostField(values);
}

/// Feeds both recorders the same waves, each node at its own frequency, and gives the largest difference in
/// anything.
double worstDifferenceOfRecorders(std::size_t nodes, int seed, int milliseconds) {
  Random random(seed);
  std::vector<double> frequencies(nodes);
  std::vector<float> weights(nodes);
  std::vector<float> levels(nodes);
  for (std::size_t node = 0; node < nodes; ++node) {
    frequencies[node] = node % 7 == 3 ? NAN : random.between(2, 20);
    levels[node] = -70 - static_cast<float>(node % 11);
    weights[node] = static_cast<float>(random.between(-0.01, 0.01));
  }
  std::vector<std::vector<float>> results;
  for (const auto& recorder : {makeHostRecorder(), makeDeviceRecorder(testDevice())}) {
    recorder->writeTimings(std::vector<float>(Recorder::ArrayCount * nodes, NAN));
    recorder->writeSpectra(std::vector<std::uint8_t>(Recorder::spectrumSamples * nodes),
                           std::vector<float>(nodes));
    recorder->setLead(1, weights);
    if (seed % 2 == 1) recorder->setRepolarisedLevels(levels);
    float lead = 0;
    for (int time = 0; time < milliseconds; ++time) {
      const HostField field = sinesAt(time, frequencies);
      const HostField fired = activationsAt(time, nodes);
      if (time < 300) recorder->updateTimings(field, fired, {static_cast<float>(time), 1, -70});
      recorder->accumulateSpectra(field, time % 20 == 19 ? time / 20 : -1);
      if (time == 1) lead = static_cast<float>(recorder->readLead(1, field, -80));
    }
    std::vector<float>& all =
        results.emplace_back(recorder->readTimings(Recorder::Previous, Recorder::ArrayCount));
    const std::vector<float> found = recorder->dominantFrequencies(0);
    for (std::size_t node = 0; node < nodes && milliseconds == 2560; ++node) {
      if (std::abs(found[node] - frequencies[node]) > 0.03) return HUGE_VAL;
    }
    all.insert(all.end(), found.begin(), found.end());
    all.push_back(lead);
  }
  return worstDifference(results[0], results[1]);
}

TEST(RecorderKernels, AgreeWithTheHostAndFindEachFrequency) {
  for (int seed = 1; seed <= 5; ++seed)
    EXPECT_LT(worstDifferenceOfRecorders(static_cast<std::size_t>(37 * seed), seed, 2560), 1e-3) << seed;
}

TEST(RecorderKernels, SumEightLeadsAsTheHostDoes) {
  Random random(1);
  for (const std::size_t nodes : {1U, 63U, 1000U, 40'001U}) {
    std::vector<float> weights(8 * nodes);
    std::vector<float> potentials(nodes);
    for (float& weight : weights) weight = static_cast<float>(random.between(-0.001, 0.001));
    for (std::size_t node = 0; node < nodes; ++node)
      potentials[node] = node % 7 == 3 ? NAN : static_cast<float>(random.between(-90, 30));
    const auto leadsOn = [&](const std::unique_ptr<Recorder>& recorder) {
      recorder->setEightLeads(weights);
      return recorder->readEightLeads(HostField(potentials), -85);
    };
    EXPECT_THAT(leadsOn(makeDeviceRecorder(testDevice())),
                testing::Pointwise(testing::DoubleNear(1e-4), leadsOn(makeHostRecorder())));
  }
}

/// Gives one node a potential and an activation time at each ms, and returns the duration.
float durationAfter(Recorder& recorder, const std::vector<std::pair<float, float>>& course) {
  recorder.writeTimings(std::vector<float>(Recorder::ArrayCount, NAN));
  float time = 0;
  for (const auto& [potential, fired] : course)
    recorder.updateTimings(HostField({potential}), HostField({fired}), {time++, 1, -70});
  return std::abs(recorder.readTimings(Recorder::Duration).at(0));
}

TEST(RecorderKernels, ADurationIsNeitherStretchedByABlockedWaveNorKeptFromAnOlderBeat) {
  for (const auto& recorder : {makeHostRecorder(), makeDeviceRecorder(testDevice())}) {
    std::vector<std::pair<float, float>> course = {{-80, NAN}, {0, 0.5F}, {-60, 0.5F}, {-80, 0.5F}};
    EXPECT_EQ(durationAfter(*recorder, course), 2);
    course.insert(course.end(), {{-60, 0.5F}, {-80, 0.5F}});
    EXPECT_EQ(durationAfter(*recorder, course), 2) << "A hump below the threshold is no beat.";
    course.insert(course.end(), {{0, 5.5F}, {-60, 5.5F}});
    EXPECT_EQ(durationAfter(*recorder, course), 2) << "The next beat is under way.";
    course.emplace_back(0, 7.5F);
    EXPECT_TRUE(std::isnan(durationAfter(*recorder, course))) << "That beat never ended.";
  }
}

TEST(RecorderKernels, GiveNoFrequencyBeyondTheirRange) {
  for (const auto& recorder : {makeHostRecorder(), makeDeviceRecorder(testDevice())}) {
    std::vector<std::uint8_t> samples(Recorder::spectrumSamples);
    for (std::size_t i = 0; i < samples.size(); ++i)
      samples[i] =
          static_cast<std::uint8_t>(90 + 40 * std::sin(6.2832 * 0.4 * 0.02 * static_cast<double>(i)));
    recorder->writeSpectra(samples, {0});
    EXPECT_TRUE(std::isnan(recorder->dominantFrequencies(0).at(0)));
  }
}

TEST(TinyRecorder, AgreesWithTheHost) {
  EXPECT_LT(worstDifferenceOfRecorders(5, 1, 19), 1e-3);
}

}  // namespace
}  // namespace rotorlab
