#pragma once

#include <cstring>
#include <map>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "core/support/text.h"

namespace rotorlab {

/// A simulation's whole state as named arrays of plain values. It can be restored into a
/// simulation of the same problem on the same device.
class Snapshot {
 public:
  template <typename T>
  void put(const std::string& name, const std::vector<T>& values) {
    static_assert(std::is_trivially_copyable_v<T>);
    const auto bytes = std::as_bytes(std::span(values));
    arrays_[name].assign(bytes.begin(), bytes.end());
  }

  template <typename T>
  std::vector<T> get(const std::string& name) const {
    const std::vector<std::byte>& bytes = arrays_.at(name);
    std::vector<T> values(bytes.size() / sizeof(T));
    if (!values.empty()) std::memcpy(static_cast<void*>(values.data()), bytes.data(), bytes.size());
    return values;
  }

  /// Covers the arrays named "state/...", which hold the solution itself.
  std::string stateChecksum() const {
    Checksum checksum;
    for (const auto& [name, bytes] : arrays_) {
      if (name.starts_with("state/")) checksum.add(bytes);
    }
    return checksum.hex();
  }

 private:
  std::map<std::string, std::vector<std::byte>> arrays_;
};

}  // namespace rotorlab
