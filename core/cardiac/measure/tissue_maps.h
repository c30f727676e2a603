#pragma once

#include <optional>

#include "core/cardiac/measure/beat_log.h"
#include "core/cardiac/measure/instrument.h"
#include "core/cardiac/measure/recorder.h"

namespace rotorlab {

/// What is measured at every node: activation, duration, velocity, cycle length, phase, dominant
/// frequency and alternans.
class TissueMaps final : public Instrument {
 public:
  enum class Map : std::uint8_t { Activation, Duration, Velocity, Cycle, Phase, Frequency, Alternans };
  static constexpr std::array all = {Map::Activation, Map::Duration,  Map::Velocity, Map::Cycle,
                                     Map::Phase,      Map::Frequency, Map::Alternans};
  /// The datasets of Recorder's timings.
  static constexpr std::array<const char*, Recorder::ArrayCount> savedTimings = {
      "maps/previous_Vm", "maps/activation", "maps/cycle", "maps/duration"};

  /// `repolarised` is the usual level of the end of an action potential, in mV.
  static void declare(ParameterReader& reader, const Domain& domain, double repolarised);
  static FieldInfo infoOf(Map map, const Domain& domain);

  TissueMaps(MeasuredTissue& tissue, const Domain& domain, const Clock& clock, Recorder& recorder)
      : Instrument(tissue, domain, clock), recorder_(&recorder) {}

  /// Whether the solver has to note when each node fires. Solids always do, since it costs their kernels
  /// little.
  bool needsActivations() const { return takesTimings_ || grid().isSolid(); }
  /// Comes before a tick, and starts the measurements that have just been switched on.
  void prepare();
  /// Paint may give a node a cell that repolarises to another level.
  void noteNewCoupling() { levelsAreStale_ = true; }

  /// With the range of its colours in `info`.
  std::shared_ptr<const Field> field(Map map, FieldInfo& info);
  /// Such as "ready in 40 ms", while the map is not ready.
  std::string progressOf(Map map, const Field& values) const;
  std::optional<Cubes> cubes();
  /// beats.h5, if it is planned.
  std::optional<Cubes> beatsOfNodes();
  /// On the mesh of the shape's file, if it has one. The activation times are always among them.
  std::vector<MeshArrays> filesOnMesh();
  Results medians();

  void update(const Parameters& parameters) override;
  bool readsArrays() const override { return takesTimings_ || takesSpectra_; }
  void record(Tick tick, const Observation& observation, Sample& sample) override;
  void forgetWaves() override;
  void planResults(const Agenda& agenda) override;
  void addTables(std::vector<DataTable>& tables) override;
  void save(Snapshot& snapshot) const override;
  void restore(const Snapshot& snapshot) override;

 private:
  bool isAvailable(Map map) const;
  bool isPlanned(Map map) const;
  /// Adds what the recorder has seen since the log's last look.
  void lookForBeats(BeatLog& log);
  /// The log up to this very tick. Asking must not change the log itself.
  BeatLog beatsUpToNow();
  std::vector<float> valuesOf(Map map);
  /// All NaN while the map is not available.
  std::vector<float> valuesOrNone(Map map);
  std::vector<float> copyOf(std::size_t array) const;
  void takeTimings(double now);
  void chooseLevels();
  void noteDoubtfulMaps();
  void checkRhythm(double now, double centre);

  Recorder* recorder_;
  bool takesTimings_ = false;
  bool takesSpectra_ = false;
  bool takesBeats_ = false;
  bool plansBeats_ = false;
  BeatLog beats_;
  bool hasTimings_ = false;
  bool hasSpectra_ = false;
  bool plansTimings_ = false;
  bool plansSpectra_ = false;
  std::int64_t millisecondsInSpectra_ = 0;
  float activationLevel_ = 0;
  float givenLevel_ = 0;  ///< measure.repolarised
  bool levelFollowsCells_ = true;
  bool levelsAreStale_ = true;
  float highestLevel_ = 0;
  /// The beats at the centre, which show whether a spectrum can hold the rhythm.
  struct Rhythm {
    double potential = NAN;
    double lastBeat = NAN;
    int fastBeats = 0;
  } rhythm_;
  double activationSpan_ = 0;
  /// With the number of samples from which they were found.
  std::optional<std::pair<std::int64_t, std::vector<float>>> frequencies_;
};

}  // namespace rotorlab
