#pragma once

#include <nlohmann/json.hpp>

#include "core/simulation/simulation.h"

namespace rotorlab {

using Json = nlohmann::ordered_json;

/// A result that is not a number, such as the time of something that never happened, is null.
inline Json resultsOf(const Statistics& statistics) {
  Json results = Json::object();
  for (const auto& result : statistics.results) {
    std::visit([&](const auto& value) { results[Json::json_pointer("/" + result.first)] = value; },
               result.second);
  }
  return results;
}

}  // namespace rotorlab
