#include "core/psystem/object_counters.h"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <cctype>

#include "core/support/text.h"

namespace rotorlab::psystem {
namespace {

constexpr const char* countersKey = "measure.objects";

/// Each object of a small alphabet, or else the first families that are there at the start.
std::string usualCounters(const System& system) {
  constexpr std::size_t most = 8;
  if (!system.isCooperative()) return {};
  if (system.objects.size() <= most) return join(system.objects, " ");
  std::vector<std::string> families;
  for (const Compartment& membrane : system.start) {
    for (const Stock stock : membrane.contents) {
      const std::string& name = system.objects[stock.object];
      const std::string family = name.ends_with('}') ? name.substr(0, name.find('{')) + "{*}" : name;
      if (families.size() < most && std::ranges::count(families, family) == 0) families.push_back(family);
    }
  }
  return join(families, " ");
}

/// Spaces and commas part the entries, except within braces and beside a sign that joins.
std::vector<std::string> counterEntriesOf(const std::string& text) {
  const auto joins = [](char letter) { return letter == '+' || letter == '=' || letter == '@'; };
  std::vector<std::string> entries;
  bool isInBraces = false;
  bool isParted = true;
  for (const char letter : text) {
    isInBraces = letter == '{' || (isInBraces && letter != '}');
    if (std::string_view(isInBraces ? " \t\n" : " \t\n,;").find(letter) != std::string_view::npos) {
      isParted = isParted || (!isInBraces && !joins(entries.back().back()));
      continue;
    }
    if (entries.empty() || (isParted && !joins(letter))) entries.emplace_back();
    entries.back() += letter;
    isParted = false;
  }
  return entries;
}

ObjectCounter counterFor(const std::string& entry, const System& system, const std::string& origin) {
  const std::size_t equals = entry.find('=');
  ObjectCounter counter{entry.substr(0, equals), std::vector<bool>(system.objects.size())};
  std::string patterns = entry.substr(equals + 1);
  const std::size_t sign = patterns.find('@');
  const bool isOfEnvironment =
      patterns.ends_with("@environment") && std::ranges::count(system.labels, "environment") == 0;
  counter.countsSentOut = !isTissue(system.model) && (sign == std::string::npos || isOfEnvironment);
  if (isOfEnvironment) {
    counter.mostMembranes = isTissue(system.model) ? 1 : 0;
  } else if (sign != std::string::npos) {
    const std::string label = patterns.substr(sign + 1);
    counter.label = static_cast<Id>(std::ranges::find(system.labels, label) - system.labels.begin());
    if (counter.label == system.labels.size())
      throw InputError(origin, fmt::format("{} names the label '{}', which no membrane has. {}", countersKey,
                                           label, suggestion(label, system.labels)));
  }
  patterns = patterns.substr(0, sign);
  for (const std::string& pattern : split(patterns, '+')) {
    if (!pattern.empty() && std::isdigit(static_cast<unsigned char>(pattern[0])) != 0)
      throw InputError(origin, fmt::format("{0} names '{1}', which is no object. One label follows an @; to "
                                           "count in an environment, write a@{1}.",
                                           countersKey, pattern));
    bool matches = false;
    for (std::size_t object = 0; object < system.objects.size(); ++object) {
      if (fnmatch(pattern.c_str(), system.objects[object].c_str(), 0) == 0)
        counter.counts[object] = matches = true;
    }
    if (!matches)
      throw InputError(origin, fmt::format("{} names '{}', and the system has no such object. {}",
                                           countersKey, pattern, suggestion(pattern, system.objects)));
  }
  return counter;
}

}  // namespace

double ObjectCounter::countIn(const Configuration& configuration, const Multiset& sentOut) const {
  double sum = 0;
  const auto add = [&](const Multiset& stocks) {
    for (const Stock stock : stocks) sum += counts[stock.object] ? static_cast<double>(stock.count) : 0;
  };
  if (countsSentOut) add(sentOut);
  std::size_t insideUntil = label == none ? configuration.size() : 0;
  for (std::size_t index = 0; index < std::min(configuration.size(), mostMembranes); ++index) {
    const Compartment& membrane = configuration[index];
    if (membrane.label == label) insideUntil = std::max(insideUntil, index + membrane.size);
    if (index < insideUntil) add(membrane.contents);
  }
  return sum;
}

std::vector<ObjectCounter> declareObjectCounters(ParameterReader& reader, const System& system) {
  const std::string text = reader.text(
      {.key = countersKey,
       .label = "Objects to count",
       .initial = "auto",
       .help = "Each gets a column and a curve, such as \"a X{2,*} prey=b+c d@101\". A * stands for any "
               "text, and @ for "
               "the membranes with a label. With auto, a cooperative system's first objects are counted.",
       .isText = true});
  std::vector<ObjectCounter> counters;
  for (const std::string& entry : counterEntriesOf(text == "auto" ? usualCounters(system) : text)) {
    ObjectCounter counter = counterFor(entry, system, reader.originOf(countersKey));
    if (std::ranges::count(counters, counter.name, &ObjectCounter::name) > 0)
      throw InputError(reader.originOf(countersKey),
                       fmt::format("{} has '{}' twice.", countersKey, counter.name));
    counters.push_back(std::move(counter));
  }
  return counters;
}

}  // namespace rotorlab::psystem
