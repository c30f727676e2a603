#include "lib/formats/mesh/numbering.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "core/support/errors.h"

namespace rotorlab {

void Numbering::add(std::int64_t number, const TextRows& rows) {
  if (number < 0)
    rows.fail(fmt::format("the {} number {} is negative. Export the mesh again.", thing_, number));
  countsOn_ = countsOn_ && (numbers_.empty() || number - 1 == numbers_.back());
  numbers_.push_back(number);
}

void Numbering::makeIndex(const TextRows& rows) {
  const auto numberOf = [&](std::int32_t index) { return numbers_[static_cast<std::size_t>(index)]; };
  inOrder_.resize(size());
  std::iota(inOrder_.begin(), inOrder_.end(), 0);
  std::ranges::sort(inOrder_, {}, numberOf);
  if (const auto twice = std::ranges::adjacent_find(inOrder_, {}, numberOf); twice != inOrder_.end()) {
    throw InputError(rows.name(), fmt::format("two {}s have the number {}. Export the mesh again.", thing_,
                                              numberOf(*twice)));
  }
  constexpr std::size_t mostSlotsEach = 16;
  const auto highest = static_cast<std::size_t>(numberOf(inOrder_.back()));
  byNumber_.assign(highest / mostSlotsEach < size() ? highest + 1 : 0, -1);
  if (byNumber_.empty()) return;
  for (const std::int32_t index : inOrder_) byNumber_[static_cast<std::size_t>(numberOf(index))] = index;
}

std::int32_t Numbering::find(std::int64_t number) const {
  if (number < 0 || numbers_.empty()) return -1;
  if (countsOn_)
    return number < numbers_.front() || number > numbers_.back()
               ? -1
               : static_cast<std::int32_t>(number - numbers_.front());
  if (number < std::ssize(byNumber_)) return byNumber_[static_cast<std::size_t>(number)];
  const auto numberOf = [&](std::int32_t index) { return numbers_[static_cast<std::size_t>(index)]; };
  const auto found = std::ranges::lower_bound(inOrder_, number, {}, numberOf);
  return found != inOrder_.end() && numberOf(*found) == number ? *found : -1;
}

std::int32_t Numbering::indexOf(std::int64_t number, const TextRows& rows) {
  if (!countsOn_ && inOrder_.size() != size()) makeIndex(rows);
  const std::int32_t index = find(number);
  if (index >= 0) return index;
  const std::string known = numbers_.empty()
                                ? fmt::format("no {}s come before", thing_)
                                : fmt::format("the {} {}s have numbers from {} to {}", size(), thing_,
                                              std::ranges::min(numbers_), std::ranges::max(numbers_));
  rows.fail(fmt::format("there is no {} {}: {}. Export the whole mesh again.", thing_, number, known));
}

void Numbering::describeNodesOf(MeshFile& mesh) const {
  if (!numbers_.empty()) mesh.firstNumber = numbers_.front();
  if (!countsOn_) mesh.nodeNumbers = numbers_;
}

}  // namespace rotorlab
