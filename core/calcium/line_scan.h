#pragma once

#include "core/simulation/overlay.h"
#include "core/simulation/plot.h"
#include "core/simulation/series.h"
#include "core/simulation/snapshot.h"

namespace rotorlab {

/// Free calcium and the dye's fluorescence along a line, tick by tick, as a confocal microscope scans them.
class LineScan {
 public:
  static constexpr std::ptrdiff_t mostRows = 25'000;

  /// Moves the line, and discards what was scanned before.
  void place(Point from, Point to, double spacing);

  const std::vector<Point>& points() const { return points_; }

  /// `brightness` is F/F0, and empty without a dye. NaN marks points outside the cytosol.
  void add(double time, const std::vector<double>& calcium, const std::vector<double>& brightness);

  /// Whether the next row will be the first to push early ones out.
  bool dropsFirstRowsNext() const { return std::ssize(times_) == mostRows && !hasDropped_; }

  /// Plots the last `span` of time.
  Plot plot(double span) const;
  /// They have a column for each point that is inside the cytosol.
  std::vector<DataTable> tables(const std::vector<bool>& isInside) const;

  void save(Snapshot& snapshot) const;
  void restore(const Snapshot& snapshot);
  /// From checkpoint format 1.
  static void upgrade(Snapshot& snapshot);

 private:
  double length() const;
  DataTable tableOf(const std::string& name, const std::vector<float>& values,
                    const std::vector<bool>& isInside) const;

  std::vector<Point> points_;
  std::vector<double> times_;
  std::vector<float> calcium_;
  std::vector<float> brightness_;
  bool hasDropped_ = false;
};

}  // namespace rotorlab
