#include "core/simulation/snapshot.h"

#include <cmath>
#include <numeric>

#include "core/support/errors.h"

namespace rotorlab {

std::size_t Snapshot::Array::size() const {
  return std::visit([](const auto& numbers) { return numbers.size(); }, values);
}

std::span<const std::byte> Snapshot::Array::bytes() const {
  return std::visit([](const auto& numbers) { return std::as_bytes(std::span(numbers)); }, values);
}

bool Snapshot::narrows(const std::vector<double>& values) {
  return std::ranges::all_of(
      values, [](double value) { return static_cast<float>(value) == value || std::isnan(value); });
}

void Snapshot::store(const std::string& name, Array array) {
  DatasetLayout& layout = array.layout;
  if (array.size() == 0) layout.shape.clear();
  const bool fitsShape =
      layout.shape.empty() || array.size() == std::reduce(layout.shape.begin(), layout.shape.end(),
                                                          std::size_t{1}, std::multiplies());
  if (!fitsShape || (!layout.columns.empty() && array.size() % layout.columns.size() != 0))
    throw std::logic_error("The array '" + name + "' does not fit its shape or its columns.");
  arrays_[name] = std::move(array);
}

const Snapshot::Array& Snapshot::find(const std::string& name) const {
  const auto found = arrays_.find(name);
  if (found == arrays_.end()) throw RunError("The saved state has no array '" + name + "'.");
  return found->second;
}

std::span<const std::byte> Snapshot::recordBytes(const std::string& name, std::size_t recordSize) const {
  const std::span<const std::byte> raw = find(name).bytes();
  if (raw.size() % recordSize != 0) throw RunError("The saved array '" + name + "' has the wrong length.");
  return raw;
}

std::size_t Snapshot::bytes() const {
  std::size_t sum = 0;
  for (const auto& entry : arrays_) sum += entry.second.bytes().size();
  return sum;
}

const HeldArray* Snapshot::held(const std::string& name) const {
  const auto found = held_.find(name);
  return found == held_.end() ? nullptr : found->second.get();
}

std::size_t Snapshot::heldBytes() const {
  std::size_t sum = 0;
  for (const auto& entry : held_) sum += entry.second->bytes();
  return sum;
}

std::string Snapshot::stateChecksum() const {
  Checksum checksum;
  for (const auto& [name, array] : arrays_) {
    if (name.starts_with("state/")) checksum.add(array.bytes());
  }
  return checksum.hex();
}

}  // namespace rotorlab
