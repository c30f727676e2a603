#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/simulation/field.h"

namespace rotorlab {

/// The arithmetic of measurements on every node of a tissue, on the host or on a device. Potentials are in
/// mV, and NaN where there is no cell. Nothing is allocated before it is written.
class Recorder {
 public:
  /// The timings are these arrays, one after another. The first two are the potential and the activation time
  /// that the last call of updateTimings() saw. A duration is stored as its negative while a later action
  /// potential is under way.
  enum Array : std::uint8_t { Previous, Activation, Cycle, Duration, ArrayCount };

  struct Step {
    float time = 0;
    float interval = 0;          ///< Since the step before.
    float repolarisedLevel = 0;  ///< The highest, if each node has its own.
  };

  /// A spectrum is taken of so many samples. Each is one byte: the mV above lowestPotential.
  static constexpr std::size_t spectrumSamples = 128;
  static constexpr int millisecondsASample = 20;
  static constexpr float lowestPotential = -130;
  /// The frequencies that are tried are 2, 3, 4 and so on times this, in Hz.
  static constexpr double frequencyStep = 0.25;
  static constexpr std::size_t frequencyCount = 96;

  virtual ~Recorder() = default;

  virtual void writeTimings(const std::vector<float>& timings) = 0;
  virtual std::vector<float> readTimings(Array first, std::size_t arrays = 1) = 0;
  /// A repolarised level for each node, or none if that of the Step serves for all.
  virtual void setRepolarisedLevels(const std::vector<float>& levels) = 0;
  /// Takes the cycle length from each new activation, which the solver has timed, and the duration from the
  /// moment at which the potential next falls through the repolarised level, interpolated since the call
  /// before. A node that fires again without having fallen so far has no duration.
  virtual void updateTimings(const Field& potential, const Field& activation, const Step& step) = 0;

  /// A node's samples lie together. `sums` are those of the sample that is being gathered.
  virtual void writeSpectra(const std::vector<std::uint8_t>& samples, const std::vector<float>& sums) = 0;
  virtual std::pair<std::vector<std::uint8_t>, std::vector<float>> readSpectra() = 0;
  /// Adds a millisecond to the sums. With a `slot` that is not negative, their mean goes there.
  virtual void accumulateSpectra(const Field& potential, int slot) = 0;
  /// The frequency of each spectrum's highest peak, in Hz; NaN where the potential hardly moves, or the
  /// peak lies beyond the frequencies that are tried.
  virtual std::vector<float> dominantFrequencies(int oldestSlot) = 0;

  virtual void setLead(std::size_t lead, const std::vector<float>& weights) = 0;
  /// The sum of weight * (potential - reference).
  virtual double readLead(std::size_t lead, const Field& potential, float reference) = 0;

  /// The same for eight leads in one pass. A node's eight weights lie together.
  virtual void setEightLeads(const std::vector<float>& weights) = 0;
  virtual std::array<double, 8> readEightLeads(const Field& potential, float reference) = 0;
};

std::unique_ptr<Recorder> makeHostRecorder();

}  // namespace rotorlab
