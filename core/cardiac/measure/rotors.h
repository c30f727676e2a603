#pragma once

#include "core/cardiac/measure/filaments.h"
#include "core/cardiac/measure/instrument.h"
#include "core/cardiac/measure/tip_tracker.h"

namespace rotorlab {

/// Tips are sought in a sheet, on a mesh of triangles, and in the middle layer of a flat wall of voxels. A
/// cable and a curved solid have none.
inline bool hasTips(const Domain& domain) {
  return domain.mesh ? domain.dimensions() == 2 : domain.dimensions() > 1 && domain.isExtruded;
}

/// Visits each square of a grid's layer, with its lower left corner and its nodes, anticlockwise from there.
void forEachTipSquare(
    const Domain& domain,
    const std::function<void(NodeIndex corner, const std::array<std::int32_t, 4>& nodes)>& visit);

/// Counts rotors: by their tips in a layer, and on request by their filaments in the whole tissue.
class Rotors final : public Instrument {
 public:
  static void declare(ParameterReader& reader);

  using Instrument::Instrument;

  void update(const Parameters& parameters) override;
  bool readsArrays() const override { return countsFilaments_ && domain().dimensions() == 3; }
  void record(Tick tick, const Observation& observation, Sample& sample) override;
  void forgetWaves() override { tracker_.clear(); }
  void drawInto(Overlay& overlay) const override;
  void addTables(std::vector<DataTable>& tables) override;
  void addResults(Results& results) const override;
  void save(Snapshot& snapshot) const override;
  void restore(const Snapshot& snapshot) override;

  /// NaN if there are too many to count.
  double count() const { return hasTooMany_ ? std::nan("") : tracker_.count(); }

 private:
  void countFilamentsAt(Tick tick);

  TipTracker tracker_;
  bool hasTooMany_ = false;
  bool countsFilaments_ = false;
  FilamentCount filaments_{NAN, NAN};
};

}  // namespace rotorlab
