#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numbers>
#include <numeric>

#include <utility>
#include "core/cardiac/measure/recorder.h"

namespace rotorlab {
namespace {

using Spectrum = std::array<float, Recorder::frequencyCount>;
using Window = std::array<float, Recorder::spectrumSamples>;

/// By Goertzel's recurrence on the samples under Hann's window, and a parabola through the peak.
float dominantFrequencyOf(const Window& samples, const Window& hann, const Spectrum& twiceCosines) {
  constexpr float leastSwing = 10;
  const auto [lowest, highest] = std::ranges::minmax(samples);
  if (highest - lowest < leastSwing) return NAN;
  const float mean = std::accumulate(samples.begin(), samples.end(), 0.0F) / Recorder::spectrumSamples;
  Spectrum last{};
  Spectrum before{};
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const float sample = (samples[i] - mean) * hann[i];
#pragma omp simd
    for (std::size_t f = 0; f < Recorder::frequencyCount; ++f) {
      const float next = sample + twiceCosines[f] * last[f] - before[f];
      before[f] = last[f];
      last[f] = next;
    }
  }
  Spectrum power;
  for (std::size_t f = 0; f < power.size(); ++f)
    power[f] = last[f] * last[f] + before[f] * before[f] - twiceCosines[f] * last[f] * before[f];
  const auto peak =
      static_cast<std::size_t>(std::max_element(power.begin() + 1, power.end() - 1) - power.begin());
  if (std::max(power[peak - 1], power[peak + 1]) > power[peak]) return NAN;
  const float bend = power[peak - 1] - 2 * power[peak] + power[peak + 1];
  const float shift =
      bend < 0 ? std::clamp((power[peak - 1] - power[peak + 1]) / (2 * bend), -1.0F, 1.0F) : 0;
  return static_cast<float>(Recorder::frequencyStep) * (static_cast<float>(peak + 2) + shift);
}

class HostRecorder final : public Recorder {
 public:
  void writeTimings(const std::vector<float>& timings) override { timings_ = timings; }

  std::vector<float> readTimings(Array first, std::size_t arrays) override {
    const std::size_t nodes = timings_.size() / ArrayCount;
    const auto part = std::span(timings_).subspan(first * nodes, arrays * nodes);
    return {part.begin(), part.end()};
  }

  void setRepolarisedLevels(const std::vector<float>& levels) override { levels_ = levels; }

  void updateTimings(const Field& potential, const Field& activation, const Step& step) override {
    const std::span<const float> values = potential.values();
    const std::span<const float> fired = activation.values();
    const std::size_t nodes = values.size();
    for (std::size_t node = 0; node < nodes; ++node) {
      const auto at = [&](Array array) -> float& { return timings_[array * nodes + node]; };
      const float now = values[node];
      const float before = std::exchange(at(Previous), now);
      if (!std::isnan(fired[node]) && fired[node] != at(Activation)) {
        at(Cycle) = fired[node] - std::exchange(at(Activation), fired[node]);
        at(Duration) = at(Duration) > 0 ? -at(Duration) : NAN;
      }
      const float level = levels_.empty() ? step.repolarisedLevel : levels_[node];
      if (before > level && now <= level && !(at(Duration) > 0))
        at(Duration) = step.time - step.interval * (now - level) / (now - before) - at(Activation);
    }
  }

  void writeSpectra(const std::vector<std::uint8_t>& samples, const std::vector<float>& sums) override {
    samples_ = samples;
    sums_ = sums;
  }

  std::pair<std::vector<std::uint8_t>, std::vector<float>> readSpectra() override {
    return {samples_, sums_};
  }

  void accumulateSpectra(const Field& potential, int slot) override {
    const std::span<const float> values = potential.values();
    for (std::size_t node = 0; node < values.size(); ++node) sums_[node] += values[node];
    for (std::size_t node = 0; node < values.size() && slot >= 0; ++node) {
      const float level = std::exchange(sums_[node], 0) / millisecondsASample - lowestPotential;
      samples_[node * spectrumSamples + static_cast<std::size_t>(slot)] =
          static_cast<std::uint8_t>(std::lrint(std::fmin(std::fmax(level, 0), 255)));
    }
  }

  std::vector<float> dominantFrequencies(int oldestSlot) override {
    constexpr double turn = 2 * std::numbers::pi;
    Window hann;
    Spectrum twiceCosines;
    for (std::size_t i = 0; i < hann.size(); ++i)
      hann[i] =
          static_cast<float>(0.5 - 0.5 * std::cos(turn * (static_cast<double>(i) + 0.5) / spectrumSamples));
    for (std::size_t f = 0; f < frequencyCount; ++f)
      twiceCosines[f] = static_cast<float>(
          2 * std::cos(turn * static_cast<double>(f + 2) * frequencyStep * millisecondsASample / 1000));
    std::vector<float> frequencies(sums_.size());
#pragma omp parallel for
    for (std::size_t node = 0; node < frequencies.size(); ++node) {
      Window samples;
      for (std::size_t i = 0; i < samples.size(); ++i)
        samples[i] =
            samples_[node * spectrumSamples + (i + static_cast<std::size_t>(oldestSlot)) % spectrumSamples];
      frequencies[node] = dominantFrequencyOf(samples, hann, twiceCosines);
    }
    return frequencies;
  }

  void setLead(std::size_t lead, const std::vector<float>& weights) override { leads_[lead] = weights; }

  double readLead(std::size_t lead, const Field& potential, float reference) override {
    const std::vector<float>& weights = leads_.at(lead);
    const std::span<const float> values = potential.values();
    double sum = 0;
    for (std::size_t node = 0; node < weights.size(); ++node) {
      if (!std::isnan(values[node])) sum += weights[node] * (values[node] - reference);
    }
    return sum;
  }

  void setEightLeads(const std::vector<float>& weights) override {
    eightLeads_ = weights;
    eightLeads_.resize(weights.size() + 8 * together);
  }

  std::array<double, 8> readEightLeads(const Field& potential, float reference) override {
    // Short runs are summed in single precision, which is quick and loses nothing that counts. Neighbouring
    // nodes have sums of their own, so that no addition waits for the one before.
    constexpr std::size_t run = 256;
    const std::span<const float> values = potential.values();
    std::array<double, 8> sums{};
    for (std::size_t first = 0; first < values.size(); first += run) {
      std::array<float, run> shifted{};
      const std::size_t count = std::min(run, values.size() - first);
#pragma omp simd
      for (std::size_t i = 0; i < count; ++i) {
        const float value = values[first + i] - reference;
        shifted[i] = std::isnan(value) ? 0 : value;
      }
      std::array<float, 8 * together> parts{};
      for (std::size_t i = 0; i < count; i += together) {
        const float* weights = &eightLeads_[8 * (first + i)];
#pragma GCC unroll 32
        for (std::size_t k = 0; k < parts.size(); ++k) parts[k] += weights[k] * shifted[i + k / 8];
      }
      for (std::size_t k = 0; k < parts.size(); ++k) sums[k % 8] += parts[k];
    }
    return sums;
  }

 private:
  static constexpr std::size_t together = 4;

  std::vector<float> eightLeads_;  ///< With zeros after the last node.
  std::vector<float> timings_;
  std::vector<float> levels_;
  std::vector<std::uint8_t> samples_;
  std::vector<float> sums_;
  std::map<std::size_t, std::vector<float>> leads_;
};

}  // namespace

std::unique_ptr<Recorder> makeHostRecorder() {
  return std::make_unique<HostRecorder>();
}

}  // namespace rotorlab
