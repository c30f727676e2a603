#pragma once

#include "core/simulation/outputs.h"
#include "core/simulation/snapshot.h"

namespace rotorlab {

/// Free calcium and the dye's fluorescence along a line, tick by tick, as a confocal microscope scans them.
class LineScan {
 public:
  static constexpr std::ptrdiff_t mostRows = 25'000;

  /// Moves the line, and discards what was scanned before.
  void place(Point from, Point to, double spacing);

  const std::vector<Point>& points() const { return points_; }

  /// `brightness` is F/F0, and empty without a dye. NaN marks points outside the cytosol. It adds a notice
  /// when it first drops early rows.
  void add(double time, const std::vector<double>& calcium, const std::vector<double>& brightness,
           std::vector<std::string>& notices);

  /// One of lineScanOutputs(). The picture reaches back by at most `span` of time.
  Plot plot(std::size_t index, double span) const {
    return index == 0 ? picture(span) : Plot{.text = sparkText()};
  }
  /// They have a column for each point that is inside the cytosol.
  std::vector<DataTable> tables(const std::vector<bool>& isInside) const;

  /// The amplitude, width and duration of the brightest spot, for the summary.
  Results sparkResults() const;

  void save(Snapshot& snapshot) const;
  void restore(const Snapshot& snapshot);
  /// From checkpoint format 1.
  static void upgrade(Snapshot& snapshot);

 private:
  /// NaN stands for what the scan does not show.
  struct SparkShape {
    double peak = NAN;      ///< F/F0.
    double width = NAN;     ///< At half the rise, along the line at the time of the peak.
    double duration = NAN;  ///< At half the rise, at the place of the peak.
  };

  /// Takes the values of `brightness_` from `first` on into account in `brightest_`.
  void findBrightestFrom(std::size_t first);
  SparkShape brightestSpot() const;
  /// Empty unless the brightest spot has a width.
  std::string sparkText() const;
  Plot picture(double span) const;
  double length() const;
  DataTable tableOf(const std::string& name, const std::vector<float>& values,
                    const std::vector<bool>& isInside) const;

  std::vector<Point> points_;
  std::vector<double> times_;
  std::vector<float> calcium_;
  std::vector<float> brightness_;
  std::size_t brightest_ = 0;  ///< Its place in `brightness_`, kept since every frame asks for it.
  bool hasDropped_ = false;
};

/// The plots that a line scan has: its picture, and its spark in words.
std::vector<OutputSpec> lineScanOutputs();

}  // namespace rotorlab
