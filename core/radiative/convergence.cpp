#include "core/radiative/convergence.h"
#include "core/simulation/overlay.h"

#include <fmt/core.h>

#include <algorithm>

namespace rotorlab {

void Convergence::begin(const std::string& label) {
  constexpr int mostAttempts = 5;
  constexpr std::size_t worthKeeping = 3;  // Iterations; dragging a slider leaves many shorter attempts.
  if (!attempts_.empty() && iterations() < worthKeeping) attempts_.pop_back();
  std::erase_if(attempts_, [&](const Curve& attempt) { return attempt.label == label; });
  if (attempts_.size() == mostAttempts) attempts_.erase(attempts_.begin());
  int colour = 0;
  while (std::ranges::count(attempts_, colour, &Curve::colour) > 0) ++colour;
  attempts_.push_back({.label = label, .colour = colour});
}

void Convergence::add(double change) {
  attempts_.back().y.push_back(change);
  attempts_.back().x.push_back(static_cast<double>(iterations()));
}

Plot Convergence::plot(double tolerance) const {
  double longest = 10;
  for (const Curve& attempt : attempts_) longest = std::max(longest, static_cast<double>(attempt.y.size()));
  Plot plot{{"Iteration", longest > 60}, {"Change of S", true}, attempts_};
  plot.y.shownTitle = "Change in each iteration";
  if (!attempts_.empty()) plot.curves.back().shownLabel = "This run";
  for (std::size_t i = 0; i + 1 < attempts_.size(); ++i)
    plot.curves[i].shownLabel = fmt::format("Earlier ({})", attempts_[i].label);
  plot.curves.push_back({"", {1, longest}, {tolerance, tolerance}, neutralColour, true});
  return plot;
}

void Convergence::save(Snapshot& snapshot) const {
  std::vector<int> colours;
  for (const Curve& attempt : attempts_) {
    snapshot.put(fmt::format("attempt/{}/label", attempt.colour),
                 std::vector<std::uint8_t>(attempt.label.begin(), attempt.label.end()), {.unit = "UTF-8"});
    snapshot.put(fmt::format("attempt/{}/changes", attempt.colour), attempt.y);
    colours.push_back(attempt.colour);
  }
  snapshot.put("attempts", colours);
}

void Convergence::restore(const Snapshot& snapshot) {
  attempts_.clear();
  for (const int colour : snapshot.get<int>("attempts")) {
    const auto label = snapshot.get<std::uint8_t>(fmt::format("attempt/{}/label", colour));
    attempts_.push_back({.label = {label.begin(), label.end()}, .colour = colour});
    for (const double change : snapshot.get<double>(fmt::format("attempt/{}/changes", colour))) add(change);
  }
}

void Convergence::upgrade(Snapshot& snapshot) {
  const auto colours = snapshot.formatOneRecords<std::int32_t>("attempts");
  snapshot.put("attempts", colours);
  for (const int colour : colours) {
    const std::string name = fmt::format("attempt/{}/label", colour);
    snapshot.put(name, snapshot.formatOneRecords<std::uint8_t>(name), {.unit = "UTF-8"});
  }
}

}  // namespace rotorlab
