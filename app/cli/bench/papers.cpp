#include "app/cli/bench/papers.h"

#include <fmt/core.h>
#include <algorithm>

#include "app/cli/bench/accuracy.h"
#include "core/support/text.h"

namespace rotorlab {

namespace {

std::vector<std::string> casesIn(const std::string& cell) {
  std::vector<std::string> names;
  for (const std::string& word : split(cell, ' ')) {
    if (!word.empty()) std::ranges::copy(casesMeantBy(word), std::back_inserter(names));
  }
  return names;
}

std::vector<std::string> precisionsOf(const std::shared_ptr<Device>& device) {
  if (!device) return {"double"};
  return membersOf(device)[0].hasDouble ? std::vector<std::string>{"single", "double"}
                                        : std::vector<std::string>{"single"};
}

/// A case in each precision that it and the device have.
std::vector<BenchCase> variantsOf(const std::string& name, const std::shared_ptr<Device>& device) {
  const BenchCase usual = benchCase(name);
  if (usual.scenario.simulation == "p-system") return {usual};  // Its counts are exact.
  std::vector<BenchCase> variants;
  for (const std::string& precision : precisionsOf(device))
    changeScenario(variants.emplace_back(usual).scenario, {{"solver.precision", {precision}}});
  return variants;
}

/// The reference comes first. It is the host solver if that is fast enough, and otherwise the device in
/// double precision.
Json errorsOf(const Json& timing, const std::shared_ptr<Device>& device) {
  constexpr double patienceInSeconds = 45;
  constexpr double earlyMilliseconds = 15;
  std::vector<std::string> precisions = precisionsOf(device);
  const bool isOnHost = timing["host_threaded_s_estimate"].get<double>() < patienceInSeconds;
  Scenario scenario = benchCase(timing["case"]).scenario;
  if (!isOnHost) precisions.pop_back();
  if (!device || precisions.empty()) return Json::array();
  std::vector<CandidateRun> candidates;
  candidates.reserve(precisions.size());
  for (const std::string& precision : precisions) candidates.emplace_back(scenario, precision, device);
  changeScenario(scenario, {{"solver.precision", {"double"}}});
  Json rows = Json::array({compareRuns(prepare(scenario), isOnHost ? nullptr : device, candidates)});
  const Json arrival = rows[0].value("activation_ms", Json::object()).value("P8", Json());
  for (CandidateRun& candidate : candidates) {
    rows.push_back(candidate.row());
    if (!arrival.is_number()) continue;
    rows.back()["rrms_percent_to_15_ms"] = candidate.errorUntil(earlyMilliseconds);
    rows.back()["rrms_percent_to_activation"] = candidate.errorUntil(arrival.get<double>());
  }
  return rows;
}

Json remake(const std::vector<std::string>& paper, Timings& timings, const std::shared_ptr<Device>& device,
            bool prints) {
  Json tables = {{"paper", paper[0]}, {"timings", Json::array()}, {"errors", Json::object()}};
  if (prints) {
    fmt::print("\n{}, who used {}\n", paper[0], paper[1]);
    printTimingHeader();
  }
  std::map<std::string, Json> timed;
  for (const std::string& name : casesIn(paper[2])) {
    for (const BenchCase& variant : variantsOf(name, device)) {
      tables["timings"].push_back(timed[name] = timings.of(variant));
      if (prints) printTiming(timed[name]);
    }
  }
  for (const std::string& name : casesIn(paper[3])) {
    const Json& rows = tables["errors"][name] = errorsOf(timed.at(name), device);
    if (!prints || rows.empty()) continue;
    fmt::print("\nErrors of {}, against the first:\n", name);
    printComparison(rows);
    std::fflush(stdout);
  }
  return tables;
}

}  // namespace

Json remakePapers(Timings& timings, const std::shared_ptr<Device>& device, const Options& options) {
  std::map<std::string, std::vector<std::string>> papers;
  std::vector<std::string> keys;
  for (const std::vector<std::string>& row : benchTable("papers"))
    papers[keys.emplace_back(row[0])] = {row.begin() + 1, row.end()};
  std::vector<std::string> chosen = options.cases.empty() ? keys : options.cases;
  for (std::string& word : chosen) word = toText(checked({.key = "--papers", .choices = keys}, {word}));
  Json all = Json::array();
  for (const std::string& key : chosen) all.push_back(remake(papers.at(key), timings, device, !options.json));
  return all;
}

}  // namespace rotorlab
