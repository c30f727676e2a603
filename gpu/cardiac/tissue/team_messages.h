#pragma once

#include "core/cardiac/stepping/tissue_solver.h"

namespace rotorlab {

/// What one rank tells another, as a list of numbers. Things are taken out in the order in which they were
/// put in.
class TeamMessage {
 public:
  TeamMessage() = default;
  explicit TeamMessage(std::vector<double> numbers) : numbers_(std::move(numbers)) {}

  std::vector<double>& numbers() { return numbers_; }

  void put(auto... values) { (numbers_.push_back(static_cast<double>(values)), ...); }
  template <typename... T>
  void take(T&... values) {
    ((values = take<T>()), ...);
  }
  template <typename T>
  T take() {
    return static_cast<T>(numbers_.at(next_++));
  }

  void putList(const auto& values) {
    put(values.size());
    numbers_.insert(numbers_.end(), values.begin(), values.end());
  }
  template <typename T>
  std::vector<T> takeList() {
    std::vector<T> values(take<std::size_t>());
    for (T& value : values) take(value);
    return values;
  }

  void putSettings(const TissueSettings& settings);
  TissueSettings takeSettings();
  /// Only what paint and sliders can change. Every rank has set the rest up for itself.
  void putCoupling(const Coupling& coupling);
  Coupling takeCoupling(const TissueSetup& setup);
  void putInjections(std::span<const Injection> injections);
  std::vector<Injection> takeInjections();
  void putObservation(const Observation& seen);
  /// Adds another rank's observation to that of the ranks before it. `isItsSample` says whose a sample is.
  void addObservationTo(Observation& seen, const std::function<bool(std::size_t sample)>& isItsSample);

 private:
  std::vector<double> numbers_;
  std::size_t next_ = 0;
};

}  // namespace rotorlab
