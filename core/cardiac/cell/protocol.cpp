#include "core/cardiac/cell/protocol.h"

#include "core/support/text.h"

#include <fmt/core.h>
#include <algorithm>

namespace rotorlab {

namespace {

constexpr double longestInterval = 100'000;

void requireFewPulses(double count) {
  if (count > Protocol::mostPulses)
    throw InputError(
        fmt::format("a protocol can have at most {} pulses. With count = 0, a period repeats for ever.",
                    Protocol::mostPulses));
}

/// "3x400 250" is 400, 400, 400 and 250.
std::vector<double> intervalsIn(const std::string& text) {
  std::vector<double> intervals;
  for (const std::string& word : wordsOf(text)) {
    const std::vector<std::string> parts = split(lowerCase(word), 'x');
    if (parts.size() > 2 || word.find(',') != std::string::npos)
      throw InputError(
          fmt::format("intervals: '{}' is unclear. Put spaces between them, and a point before decimals, as "
                      "in \"8x400 250.5\".",
                      word));
    const double times = parts.size() == 1
                             ? 1
                             : std::get<double>(checked({.key = "intervals: the number before x",
                                                         .minimum = 1,
                                                         .maximum = Protocol::mostPulses,
                                                         .whole = true},
                                                        {parts[0]}));
    const double interval = std::get<double>(checked(
        {.key = "intervals", .unit = "ms", .minimum = 0.01, .maximum = longestInterval}, {parts.back()}));
    intervals.insert(intervals.end(), static_cast<std::size_t>(times), interval);
    requireFewPulses(static_cast<double>(intervals.size()));
  }
  return intervals;
}

}  // namespace

std::vector<ParameterSpec> Protocol::arguments(double period) {
  ParameterSpec ofPeriod{"period",
                         "Period",
                         "ms",
                         period,
                         period > 0 ? 1.0 : 0.0,
                         longestInterval,
                         "The time from one pulse to the next."};
  return {period > 0 ? withSlider(ofPeriod, 50, 1000) : ofPeriod,
          {.key = "count",
           .label = "Count",
           .minimum = 0,
           .maximum = mostPulses,
           .help = "How many pulses come at that period; 0 for no end.",
           .whole = true},
          {.key = "intervals",
           .label = "Intervals",
           .initial = "",
           .help = "Further pulses, each so many ms after the one before, as in \"8x400 250\".",
           .isText = true},
          {.key = "bursts",
           .label = "Bursts",
           .initial = 1.0,
           .minimum = 1,
           .maximum = mostPulses,
           .help = "How often all those pulses are given.",
           .whole = true},
          {"burst_period", "Burst period", "ms", 0.0, 0, 1e7,
           "The time from the start of one burst to the next."},
          {.key = "protocol",
           .label = "Protocol",
           .initial = "",
           .help = "A name by which the action stop can end it.",
           .isText = true}};
}

Protocol Protocol::of(const Parameters& arguments) {
  const double period = arguments.number("period");
  const auto count = static_cast<int>(arguments.number("count"));
  const auto bursts = static_cast<int>(arguments.number("bursts"));
  const double burstPeriod = arguments.number("burst_period");
  const std::vector<double> intervals = intervalsIn(arguments.text("intervals"));
  Protocol protocol{.name = arguments.text("protocol")};
  if (period > 0 && count == 0) {
    if (!intervals.empty() || bursts > 1)
      throw InputError("intervals and bursts follow a train that ends, so the period needs a count.");
    if (period < 0.01) throw InputError("the period must be 0, or at least 0.01 ms.");
    protocol.period = period;
    return protocol;
  }
  if (count > 1 && period == 0) throw InputError("a count needs a period.");
  if (bursts == 1 && burstPeriod > 0) throw InputError("a burst_period needs bursts, the number of them.");
  std::vector<double> burst = {0};
  for (int pulse = 1; pulse < count; ++pulse) burst.push_back(pulse * period);
  for (const double interval : intervals) burst.push_back(burst.back() + interval);
  if (bursts > 1 && burstPeriod <= burst.back())
    throw InputError(
        fmt::format("burst_period must be longer than a burst, which lasts {:g} ms.", burst.back()));
  requireFewPulses(static_cast<double>(burst.size()) * bursts);
  protocol.starts.clear();
  for (int repeat = 0; repeat < bursts; ++repeat) {
    for (const double start : burst) protocol.starts.push_back(repeat * burstPeriod + start);
  }
  return protocol;
}

ParameterSpec protocolToStop() {
  return {.key = "protocol",
          .label = "Protocol",
          .initial = everyProtocol,
          .help = "The name that its stimulus gave it, or all.",
          .isText = true};
}

}  // namespace rotorlab
