#pragma once

#include <array>
#include <cmath>
#include <set>

#include "core/cardiac/anatomy/coupling.h"
#include "core/cardiac/anatomy/selection.h"
#include "core/cardiac/measure/winding.h"
#include "core/simulation/simulation.h"

namespace rotorlab {

/// The arrays of a tissue's state, each with a value for every node. Potentials are in mV, whatever the
/// model.
namespace tissue_array {
inline constexpr std::size_t lag =
    0;  ///< A running average of the potential, which tells a front from a back.
inline constexpr std::size_t potential = 1;
inline constexpr std::size_t activation = 2;  ///< When the node last fired; NaN if never.
/// The array of a cell's state 1, 2 and so on. State 0 is the potential.
constexpr std::size_t ofCellState(std::size_t state) {
  return activation + state;
}
/// The other way round. It gives 0 for the potential, its lag and the activation times.
constexpr std::size_t cellStateIn(std::size_t array) {
  return array > activation ? array - activation : 0;
}
}  // namespace tissue_array

/// What a solver reports at the end of every tick. It is small, so that the fields can stay on the device.
struct Observation {
  std::vector<double> potentials;  ///< At the sampled nodes.
  std::vector<double> activations;
  std::size_t excitedNodes = 0;
  std::vector<Tip> tips;     ///< In no particular order.
  bool tooManyTips = false;  ///< More than the solver has room for; `tips` is then empty.
  std::optional<std::size_t> blownUp;
  double updates = 0;  ///< Since the observation before. Only adaptive runs count them.
};

/// One row of a tissue's series. NaN marks what is not being measured.
struct Sample {
  static constexpr std::size_t probeCount = 8;
  static constexpr std::size_t electrodeCount = 8;

  double centre = NAN;
  double tips = NAN;
  double excitedPercent = NAN;
  std::array<double, probeCount> probes{NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN};
  std::array<double, electrodeCount> ecg{NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN};
  double filaments = NAN;
  double filamentLength = NAN;
  std::vector<double> leads;     ///< The twelve of a heart in a torso.
  std::vector<double> ofArrays;  ///< The columns of a RecordingPlan.
  std::vector<double> currents;
};

/// What the cells of a tissue do on their own, with their present constants, in mV.
struct LoneCells {
  /// The level of 90 % repolarisation: one for all nodes, or one for each.
  std::vector<float> repolarised;
  double highestRest = NAN;
  double lowestPeak = NAN;
  bool restIsAssumed = false;  ///< Some cell did not come to rest, and its initial potential stands in.
};

/// A running tissue, as far as instruments may see it.
class MeasuredTissue {
 public:
  virtual ~MeasuredTissue() = default;

  virtual double now() const = 0;
  virtual const Coupling& coupling() const = 0;
  virtual LoneCells loneCells() = 0;
  /// The activation times, with NaN also where a stimulus and not a wave may have fired the node.
  virtual std::vector<float> conductedActivations() = 0;
  /// One of tissue_array, with NaN where there is no tissue.
  virtual std::shared_ptr<const Field> array(std::size_t index) = 0;
  /// The filaments of a solid, as segments of two positions each.
  virtual std::shared_ptr<const Field> filamentSegments() = 0;
  /// Tells the user something.
  virtual void notify(std::string notice) = 0;
};

/// Reads a running tissue, and never changes it. The tissue calls these hooks on each of its instruments.
class Instrument {
 public:
  Instrument(MeasuredTissue& tissue, const Domain& domain, const Clock& clock)
      : tissue_(&tissue), domain_(&domain), clock_(&clock) {}
  virtual ~Instrument() = default;

  /// Takes new values of the live parameters.
  virtual void update(const Parameters& /*parameters*/) {}
  /// Whether record() reads the tissue's arrays. The solver then cannot run several ticks ahead of it.
  virtual bool readsArrays() const { return false; }
  /// At the start, which is tick 0, and at the end of every tick.
  virtual void record(Tick tick, const Observation& observation, Sample& sample) = 0;
  /// The tissue has been put back to rest.
  virtual void forgetWaves() {}

  virtual void drawInto(Overlay& /*overlay*/) const {}
  /// Decides which tables and results it gives, whether or not it has anything to put into them.
  virtual void planResults(const Agenda& /*agenda*/) {}
  virtual void addTables(std::vector<DataTable>& /*tables*/) {}
  virtual void addResults(Results& /*results*/) const {}

  virtual void save(Snapshot& snapshot) const = 0;
  virtual void restore(const Snapshot& snapshot) = 0;

 protected:
  MeasuredTissue& tissue() const { return *tissue_; }
  const Domain& domain() const { return *domain_; }
  const Grid& grid() const { return domain_->grid; }
  const Clock& clock() const { return *clock_; }
  /// Tells the user, unless something has been said on this topic before.
  void notifyOnce(const std::string& topic, const std::string& notice) {
    if (topics_.insert(topic).second) tissue_->notify(notice);
  }

 private:
  std::set<std::string> topics_;
  MeasuredTissue* tissue_;
  const Domain* domain_;
  const Clock* clock_;
};

/// A live parameter that is "off" or "on".
inline ParameterSpec measurementSwitch(const char* key, const char* label, const char* help) {
  return {.key = key, .label = label, .initial = "off", .help = help, .live = true, .choices = {"off", "on"}};
}

}  // namespace rotorlab
