#pragma once

#include <deque>
#include <map>
#include <vector>

#include "core/cardiac/measure/turn_timer.h"
#include "core/cardiac/measure/winding.h"
#include "core/simulation/clock.h"
#include "core/simulation/overlay.h"
#include "core/simulation/series.h"
#include "core/simulation/snapshot.h"

namespace rotorlab {

/// Follows tips from tick to tick. A long core sheds short-lived pairs of tips, and its own tip
/// jumps along it, so a tip counts only once it has lasted, and keeps its trail across a jump.
///
/// The front may also break through a long core, which makes a pair that lasts for tens of ms. One of the
/// pair then cancels the old tip, and the other goes on in its place. So a tip that is born beside another is
/// its offshoot, and does not count until it proves to be a rotor of its own.
class TipTracker {
 public:
  static constexpr std::size_t mostSightings = 1'000'000;

  struct Rules {
    double spacing = 1;      ///< mm between nodes.
    Point origin;            ///< Of the first node.
    bool isInSpace = false;  ///< Tips have a z too.
    Point period;       ///< mm after which x and y come round again; infinite unless the edges are periodic.
    double nearby = 0;  ///< mm that a tip may move in a tick.
    double farthest = 0;  ///< mm that a counted tip may jump.
    Tick lifeToCount = 0;
    Tick offshootLife = 0;  ///< After this, an offshoot counts whatever it does.
    Tick longestAbsence = 0;
    Tick trailLength = 0;
  };

  void setRules(const Rules& rules) { rules_ = rules; }
  void add(Tick tick, std::vector<Tip> tips);
  void clear();

  int count() const;
  void drawInto(Overlay& overlay) const;

  /// Every position of every tip, and a row for each tip's whole path.
  std::vector<DataTable> tables(const Clock& clock) const;
  /// Whether later positions are left out of the tables.
  bool isLogFull() const { return log_.size() >= mostSightings; }
  /// In ticks, over the last turns of the oldest tip that has turned; NaN if none has.
  double period() const;
  void save(Snapshot& snapshot) const;
  void restore(const Snapshot& snapshot);

 private:
  using Name = std::pair<Tick, int>;

  struct Track {
    Point position;
    int sense = 0;
    int rank = 0;  ///< With `born`, this names the track.
    Tick born = 0;
    Tick seen = 0;
    double angle = 0;
    double turns = 0;

    Name name() const { return {born, rank}; }
    void moveTo(const Track& place);
  };

  /// One position of a counted tip. It is kept small, because a long run has a million of them.
  struct Sighting {
    std::int32_t born = 0;
    std::int32_t seen = 0;
    std::int16_t rank = 0;
    std::int16_t sense = 0;
    float x = 0;
    float y = 0;
    float turns = 0;
    float z = 0;
  };

  double distance(Point a, Point b) const;
  enum class Standing : std::uint8_t { Young, Offshoot, Counted };
  Standing standingOf(const Track& track) const;
  bool counts(const Track& track) const { return standingOf(track) == Standing::Counted; }
  std::vector<Track> withoutClosePairs(std::vector<Track> found) const;

  /// Moves tracks that were not seen at this tick to the nearest of `found`, and removes those.
  void link(std::vector<Track>& found, Tick tick, Standing standing, double reach);

  /// A tip that begins to count takes the place of one of its sense that has gone missing.
  void retireSucceeded(Tick tick);

  /// A tip that has gone missing goes on as its offshoot of the same sense, however far away that is.
  void handOver(Tick tick);
  /// Makes new tips the offshoots of the rotors beside them.
  void adopt(const std::vector<Track>& newborn);
  void releaseOffshoots();
  void note(const Track& track);
  /// One for each tip in the log.
  std::map<Name, TurnTimer> timersOfLog() const;

  template <typename Self, typename Visit>
  static void forEachHeight(Self& self, const Visit& visit) {
    for (auto& track : self.tracks_) visit(track.position.z);
    for (auto& track : self.history_) visit(track.position.z);
    for (auto& seen : self.log_) visit(seen.z);
  }

  Rules rules_;
  std::map<Name, Name> parents_;      ///< Of the offshoots.
  std::map<Name, TurnTimer> timers_;  ///< Of the tips that count.
  std::vector<Track> tracks_;
  std::deque<Track> history_;
  std::vector<Sighting> log_;
};

}  // namespace rotorlab
