#pragma once

#include <cmath>
#include <span>
#include <string>
#include <vector>

namespace rotorlab {

struct FieldInfo {
  std::string key;
  std::string label;
  std::string unit;
  double minimum = 0;  ///< The range of the colour bar.
  double maximum = 1;
  bool hasContours = false;
  bool isLogarithmic = false;           ///< The default scale; a view can override it.
  std::vector<std::string> categories;  ///< If not empty, each value is an index into this list.
  std::string needs;                    ///< A live parameter that must be "on" for the field to have values.
  bool isCyclic = false;                ///< The two ends of its range are the same value, as for an angle.
  std::vector<double> categoryNumbers;  ///< If the categories have numbers of their own, files get those.
  std::string noValue = "no value";     ///< What a node without a value is, for the readout.

  /// Where a value lies along the colour bar, from 0 to 1.
  double shareOf(double value) const {
    return isLogarithmic ? std::log(value / minimum) / std::log(maximum / minimum)
                         : (value - minimum) / (maximum - minimum);
  }
  double valueAt(double share) const {
    return isLogarithmic ? minimum * std::pow(maximum / minimum, share) : std::lerp(minimum, maximum, share);
  }
};

/// The values of a field at one moment. A plane lists them row by row from the bottom, and a solid in the
/// order of Solid::valueIndices. NaN marks a node without a value. The values may be on a device, in which
/// case they are copied to the host only when they are read.
class Field {
 public:
  virtual ~Field() = default;
  virtual std::size_t size() const = 0;
  virtual std::span<const float> values() const = 0;
  virtual float at(std::size_t node) const { return values()[node]; }
};

class HostField final : public Field {
 public:
  explicit HostField(std::vector<float> values) : values_(std::move(values)) {}
  std::size_t size() const override { return values_.size(); }
  std::span<const float> values() const override { return values_; }

 private:
  std::vector<float> values_;
};

}  // namespace rotorlab
