#pragma once

#include <cmath>
#include <span>
#include <string>
#include <vector>

#include "core/cardiac/ecg/leads.h"

namespace rotorlab {

/// What a clinician measures on an ECG, from the signals alone. Times are in ms, and NaN marks what cannot be
/// measured.
struct EcgReading {
  /// One QRS complex, with its P and T waves. Times count from the first sample.
  struct Beat {
    double pOnset = NAN;
    double onset = NAN;
    double end = NAN;
    double tEnd = NAN;
    double axis = NAN;  ///< In degrees: 0 is to the left, and 90 to the feet.
  };

  std::vector<Beat> beats;
  double rate = NAN;  ///< A minute, over the last few beats.
  double pr = NAN;    ///< These four are those of the last beat whose T wave has ended.
  double qrs = NAN;
  double qt = NAN;
  double axis = NAN;
  /// The longest of the cycles that give the rate less the shortest, over their mean, in percent.
  double irregularity = NAN;

  /// One line, with a dash for what is not measured.
  std::string text() const;
};

/// The samples are 1 ms apart.
EcgReading readEcg(std::span<const EightLeads> samples);

}  // namespace rotorlab
