#pragma once

#include "core/simulation/outputs.h"
#include "core/simulation/snapshot.h"

namespace rotorlab {

/// Measures each beat of a single cell's trace. A beat lasts from one stimulus to the next. An upstroke
/// without a stimulus begins one too.
class Biomarkers {
 public:
  struct Sample {
    double time = 0;
    double potential = 0;
    double slope = 0;  ///< Of the potential, from the cell's own currents.
    double calcium = 0;
  };

  static constexpr double repolarisedBelow = -50;  ///< mV

  /// `calciumUnit` is null if the model has no calcium.
  explicit Biomarkers(std::optional<std::string> calciumUnit);

  void add(const Sample& sample);
  /// The last sample becomes the first of the new beat.
  void beginBeat();

  /// One row for each beat, the last of which may not have ended.
  DataTable table() const;
  /// Those of the last beat, or of the one before if the last has not repolarised yet; and counts over all
  /// beats.
  Results results() const;

  void save(Snapshot& snapshot) const;
  void restore(const Snapshot& snapshot);

 private:
  std::vector<double> rowOfTrace() const;

  std::vector<ColumnInfo> columns_;
  Series beats_;
  std::vector<Sample> trace_;  ///< Of the present beat. Before the first, it has only the last sample.
  bool hasBegun_ = false;
  double lowest_ =
      HUGE_VAL;        ///< Since the last peak: the diastolic potential of a cell that fires by itself.
  double rest_ = NAN;  ///< Before the present beat.
};

}  // namespace rotorlab
