#pragma once

#include <set>
#include "core/simulation/simulation.h"

namespace rotorlab {

/// The user's choices for the colour bar. What is not set comes from the field.
struct ColourRange {
  std::optional<double> low;
  std::optional<double> high;
  std::optional<bool> isLogarithmic;

  bool operator==(const ColourRange&) const = default;
};

/// How a run is shown. It has no effect on the numbers.
struct View {
  /// For a solid: its surface, its InteriorOutput, or slices and isosurfaces of the field. For a tree: its
  /// history of divisions, or its compartments as nested boxes.
  enum class Look : std::uint8_t { Surface, Through, Inside, Pedigree, Nested };

  static constexpr double largestZoom = 200;
  static constexpr double largestTreeZoom = 1e7;
  static constexpr double fastest = 1000;  ///< The highest speed.
  static constexpr std::size_t mostLevels = 4;
  static constexpr int obliqueCut = 3;

  std::size_t field = 0;
  std::string colourMap;
  bool showsMarks = true;
  std::string charts;  ///< The names of those to show, with commas between them; empty for the usual ones.
  double speed = 1;    ///< Simulated time over real time.
  double zoom = 1;
  Point centre{0.5, 0.5};  ///< As shares of the field's width and height.

  // For a solid.
  double yaw = 0;     ///< Degrees round z; at 0 the camera looks along y.
  double pitch = 0;   ///< Degrees above the xy plane.
  double roll = 0;    ///< Degrees by which the picture is turned anticlockwise.
  int cutAxis = -1;   ///< -1 for no cut; 0 to 2, or obliqueCut.
  double cutYaw = 0;  ///< An oblique cut faces a camera with this yaw and pitch.
  double cutPitch = 0;
  double cutAt = 0.5;  ///< As a share of the grid.
  Look look = Look::Surface;
  bool showsFibres = false;
  bool showsLabels = false;
  ColourRange range;
  std::array<bool, 3> showsSlice{};
  std::array<double, 3> sliceAt{};
  std::size_t levelCount = 0;
  std::array<double, mostLevels> levels{};  ///< As shares of the colour bar.

  std::set<std::string> aids;  ///< The keys of those that are on.
  double chartSpan = 0;        ///< How far back the charts reach, if less far than usual; or else 0.

  // Only pictures and movies leave these out.
  bool showsColourBar = true;
  bool showsTime = true;
  bool showsScale = true;
  bool isCompact = false;  ///< The margins are narrow, and the scale bar lies on the field.

  /// Lowest first.
  std::vector<double> shownLevels() const;
};

/// The [view] table of a scenario, checked and with its defaults. Throws InputError.
Parameters viewParameters(const Settings& given, const Description& description);

View readView(const Settings& given, const Description& description);
Settings settingsOf(const View& view, const Description& description);

/// Adapts a view that was made for another run. It keeps the same field if this run has it.
View viewFor(const Description& description, View view, const Description& madeFor);
/// Throws InputError.
View changedView(const View& view, const Settings& changes, const Description& description);

/// What changedView() would need to turn one view into the other.
Settings changesBetween(const View& before, const View& after, const Description& description);

}  // namespace rotorlab
