#pragma once

#include <nlohmann/json.hpp>

#include "core/simulation/simulation.h"

namespace rotorlab {

using Json = nlohmann::ordered_json;

/// As it is written to a file. Bytes that are not UTF-8, as a file's name may have, are replaced.
inline std::string textOf(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

inline Json jsonOf(const Value& value) {
  return std::visit([](const auto& held) { return Json(held); }, value);
}

inline Json jsonOf(const Settings& settings) {
  Json values = Json::object();
  for (const auto& [key, setting] : settings) values[key] = jsonOf(setting.value);
  return values;
}

/// A result that is not a number, such as the time of something that never happened, is null. A whole
/// number has no decimals.
inline Json resultsOf(const Statistics& statistics) {
  Json results = Json::object();
  for (const auto& result : statistics.results) {
    Json& entry = results[Json::json_pointer("/" + result.first)];
    std::visit([&](const auto& value) { entry = value; }, result.second);
    const double number = entry.is_number() ? entry.get<double>() : 0.5;
    if (number == std::floor(number) && std::abs(number) < 1e15) entry = static_cast<std::int64_t>(number);
  }
  return results;
}

}  // namespace rotorlab
