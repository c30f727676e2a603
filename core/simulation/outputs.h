#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

// The kinds of output that the window and the exporter can draw without knowing the science.
namespace rotorlab {

struct Point {
  double x = 0;
  double y = 0;
};

/// Node (i, j) lies at (i, j) * spacing and is drawn as the square around that point.
struct Grid {
  int nx = 0;
  int ny = 0;
  double spacing = 1;
  std::string unit;

  std::size_t nodeCount() const { return static_cast<std::size_t>(nx) * static_cast<std::size_t>(ny); }
  std::size_t nodeAt(int i, int j) const {
    return static_cast<std::size_t>(j) * static_cast<std::size_t>(nx) + static_cast<std::size_t>(i);
  }
};

struct FieldInfo {
  std::string key;
  std::string label;
  std::string unit;
  double minimum = 0;  ///< The range of the colour bar.
  double maximum = 1;
};

/// The values of a field at one moment, row by row from the bottom. NaN marks nodes outside the domain.
/// They may live on a device, and are then copied only if asked for.
class Field {
 public:
  virtual ~Field() = default;
  virtual std::span<const float> values() const = 0;
  virtual float at(std::size_t node) const { return values()[node]; }
};

class HostField final : public Field {
 public:
  explicit HostField(std::vector<float> values) : values_(std::move(values)) {}
  std::span<const float> values() const override { return values_; }

 private:
  std::vector<float> values_;
};

/// Colours are indices into one palette: those from 0 to 8 tell series apart, and these two follow.
inline constexpr int neutralColour = 9;
inline constexpr int accentColour = 10;

struct Marker {
  enum class Shape : std::uint8_t { Dot, Ring, Target };

  Shape shape = Shape::Dot;
  Point position;
  double radius = 0;  ///< In the grid's unit; 0 gives a fixed size on screen.
  int colour = 0;
  std::string label;
};

/// A line that fades from its newest point, the last, to its oldest.
struct Trail {
  std::vector<Point> points;
  int colour = 0;
};

/// Points and lines drawn over the field.
struct Overlay {
  std::vector<Marker> markers;
  std::vector<Trail> trails;
  std::string caption;
};

}  // namespace rotorlab
