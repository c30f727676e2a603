#pragma once

#include <deque>

#include "core/cardiac/measure/instrument.h"

namespace rotorlab {

/// The potential along a line, against time.
class SpaceTime final : public Instrument {
 public:
  using Instrument::Instrument;

  /// A line without length removes the present one.
  void drawLine(Point from, Point to);
  /// `potential` gives the range of the colours.
  Plot plot(const FieldInfo& potential) const;

  bool readsArrays() const override { return length() > 0; }
  void record(Tick tick, const Observation& observation, Sample& sample) override;
  void erase(const Selection& selection);
  void drawInto(Overlay& overlay) const override;
  void planResults(const Agenda& agenda) override;
  void addTables(std::vector<DataTable>& tables) override;
  void save(Snapshot& snapshot) const override;
  void restore(const Snapshot& snapshot) override;

 private:
  static constexpr std::size_t pointsAlongLine = 160;
  static constexpr std::size_t columnsKept = 1000;
  static constexpr int millisecondsAColumn = 2;

  void setEnds(Point from, Point to);
  double length() const;
  double timeOfFirstColumn() const;

  bool isPlanned_ = false;
  Point from_;
  Point to_;
  std::vector<std::int32_t> nodes_;  ///< Along the line; -1 where there is none.
  double lastTime_ = 0;
  std::deque<float> values_;  ///< Column by column, each being the line at one time.
};

}  // namespace rotorlab
