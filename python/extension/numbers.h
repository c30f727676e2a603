#pragma once

#include <string>
#include <utility>
#include <vector>

#include "core/simulation/snapshot.h"

namespace rotorlab::python {

/// An array on its way to Python, which reads it in place through the buffer protocol.
using Numbers = Snapshot::Array;

/// Keeps the order of the names, as a dict does.
template <typename Item>
using Named = std::vector<std::pair<std::string, Item>>;

/// An empty shape makes it a plain list.
template <typename T>
Numbers numbersOf(std::vector<T> values, const std::vector<std::size_t>& shape = {}) {
  return {std::move(values), {.shape = shape}};
}

}  // namespace rotorlab::python
