#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <tuple>
#include <type_traits>
#include <variant>
#include <vector>

#include "core/support/text.h"

namespace rotorlab {

/// What a dataset's numbers mean, for whoever reads a checkpoint with other tools.
struct DatasetLayout {
  std::string unit;
  std::vector<std::size_t> shape;    ///< The slowest index first. Empty for a plain list, or a table.
  std::vector<std::string> columns;  ///< Makes it a table, stored row by row. The names carry the units.
};

/// An array that stays in a device's memory, where it is far quicker to save and to restore.
class HeldArray {
 public:
  virtual ~HeldArray() = default;
  virtual std::size_t bytes() const = 0;
  virtual std::vector<double> values() const = 0;
};

/// A simulation's whole state as named arrays of numbers. It can be restored into a simulation of the same
/// problem on the same device. A checkpoint stores each array as an HDF5 dataset, and a "/" in a name makes a
/// group, so "tips" and "tips/log" cannot both be arrays.
class Snapshot {
 public:
  struct Array {
    std::variant<std::vector<std::uint8_t>, std::vector<std::uint16_t>, std::vector<std::uint32_t>,
                 std::vector<std::uint64_t>, std::vector<std::int8_t>, std::vector<std::int16_t>,
                 std::vector<std::int32_t>, std::vector<std::int64_t>, std::vector<float>,
                 std::vector<double>>
        values;
    DatasetLayout layout;

    std::size_t size() const;
    std::span<const std::byte> bytes() const;
  };

  Snapshot() = default;
  explicit Snapshot(std::map<std::string, Array> arrays) : arrays_(std::move(arrays)) {}

  /// The numbers keep their type, except that doubles are stored as floats if floats hold them all exactly.
  /// Throws std::logic_error if they do not fit the layout's shape or columns.
  template <typename T = double>
  void put(const std::string& name, const std::vector<T>& values, const DatasetLayout& layout = {}) {
    static_assert(std::is_arithmetic_v<T>, "Save a struct as a table of numbers, with named columns.");
    if (narrows(values)) {
      store(name, {converted<float>(values), layout});
    } else {
      store(name, {converted<typename Stored<T>::Type>(values), layout});
    }
  }

  /// The same, but takes over the vector's memory where it can.
  template <typename T = double>
  void put(const std::string& name, std::vector<T>&& values, const DatasetLayout& layout = {}) {
    if constexpr (std::is_arithmetic_v<T> && std::is_same_v<T, typename Stored<T>::Type>) {
      if (!narrows(values)) {
        store(name, {std::move(values), layout});
        return;
      }
    }
    put(name, values, layout);
  }

  /// Only Simulation::saveForGoingBack() may hold arrays, since no file or checksum includes them.
  void hold(const std::string& name, std::shared_ptr<const HeldArray> array) {
    held_[name] = std::move(array);
  }
  /// Null if there is none.
  const HeldArray* held(const std::string& name) const;
  std::size_t heldBytes() const;

  bool contains(const std::string& name) const { return arrays_.contains(name); }
  void erase(const std::string& name) { arrays_.erase(name); }

  /// Converts the numbers to T, as static_cast does. Throws RunError if there is no such array.
  template <typename T>
  std::vector<T> get(const std::string& name) const {
    static_assert(std::is_arithmetic_v<T>, "Read a struct from a table of numbers.");
    return std::visit([](const auto& values) { return converted<T>(values); }, find(name).values);
  }

  /// For upgrading checkpoint format 1, which stored structs and integers as their raw bytes. Arrays of
  /// floats and doubles had their own type, and are converted as by get(). Throws RunError if the bytes are
  /// not whole records.
  template <typename T>
  std::vector<T> formatOneRecords(const std::string& name) const {
    static_assert(std::is_trivially_copyable_v<T>);
    if constexpr (std::is_floating_point_v<T>) {
      if (!std::holds_alternative<std::vector<std::uint8_t>>(find(name).values)) return get<T>(name);
    }
    const std::span<const std::byte> raw = recordBytes(name, sizeof(T));
    std::vector<T> records(raw.size() / sizeof(T));
    if (!records.empty()) std::memcpy(static_cast<void*>(records.data()), raw.data(), raw.size());
    return records;
  }

  const std::map<std::string, Array>& arrays() const { return arrays_; }
  std::size_t bytes() const;
  /// Covers the arrays named "state/...", which hold the solution itself.
  std::string stateChecksum() const;

 private:
  /// The type in Array::values that has the size and sign of T.
  template <typename T>
  struct Stored {
    using Integers =
        std::conditional_t<std::is_signed_v<T>,
                           std::tuple<std::int8_t, std::int16_t, std::int32_t, std::int64_t>,
                           std::tuple<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>>;
    using Type = std::conditional_t<std::is_floating_point_v<T>, T,
                                    std::tuple_element_t<std::min<std::size_t>(sizeof(T) / 2, 3), Integers>>;
  };

  template <typename To, typename From>
  static std::vector<To> converted(const std::vector<From>& values) {
    return std::vector<To>(values.begin(), values.end());
  }

  static bool narrows(const std::vector<double>& values);
  template <typename T>
  static bool narrows(const std::vector<T>& /*values*/) {
    return false;
  }

  void store(const std::string& name, Array array);
  const Array& find(const std::string& name) const;
  std::span<const std::byte> recordBytes(const std::string& name, std::size_t recordSize) const;

  std::map<std::string, Array> arrays_;
  std::map<std::string, std::shared_ptr<const HeldArray>> held_;
};

}  // namespace rotorlab
