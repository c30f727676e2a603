#include "lib/sweep/sweep.h"

#include <atomic>
#include <future>
#include <mutex>

#include "core/simulation/fingerprint.h"
#include "core/simulation/linked_files.h"
#include "core/simulation/measures.h"
#include "core/support/files.h"
#include "core/support/platform.h"
#include "core/support/stopwatch.h"
#include "core/support/version.h"
#include "lib/catalog/scenarios.h"
#include "lib/catalog/simulations.h"
#include "lib/experiment/run_setup.h"
#include "lib/results/json.h"

namespace rotorlab {
namespace {

Experiment prepareOneAtATime(const Scenario& scenario) {
  // Preparing reads files, through libraries that are not thread-safe in every build.
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  return prepareToRun(scenario);
}

constexpr const char* fingerprintKey = "fingerprint";
constexpr const char* seriesKey = "series";

std::string fingerprintOf(const Experiment& experiment) {
  return Fingerprint(experiment, experiment.description().clock.tickAt(experiment.scenario.until)).hex();
}

}  // namespace

Sweep::Sweep(Scenario scenario, std::vector<Variation> variations, std::vector<std::string> measures,
             std::filesystem::path folder, bool keepsSeries)
    : scenario_(std::move(scenario)),
      variations_(std::move(variations)),
      combinations_(combinationsOf(variations_)),
      measures_(std::move(measures)),
      folder_(std::move(folder)),
      keepsSeries_(keepsSeries) {
  for (const std::size_t number : {std::size_t{0}, size() - 1})
    std::ranges::copy(inputsOf(prepareOneAtATime(scenarioAt(number)).scenario), std::back_inserter(inputs_));
  stamp_ = Checksum().add(formatScenario(scenario_)).add(join(measures_, " ")).hex();
}

Scenario Sweep::scenarioAt(std::size_t number) const {
  Scenario scenario = scenario_;
  changeScenario(scenario, combinations_[number]);
  return scenario;
}

std::filesystem::path Sweep::fileOf(std::size_t number, const std::string& device) const {
  const std::string values = formatScenario({.parameters = combinations_[number]});
  return folder_ / "runs" / (Checksum().add(stamp_).add(values).add(device).hex() + ".json");
}

Sweep::Rows Sweep::finished(const std::vector<std::size_t>& numbers,
                            const std::vector<std::string>& devices) const {
  const auto isStillValid = [&](std::size_t number, const Row& row) {
    try {
      const bool hasSeries =
          row.contains(seriesKey) && std::filesystem::exists(folder_ / row[seriesKey].get<std::string>());
      return (hasSeries || !keepsSeries_) && row.contains(fingerprintKey) &&
             row[fingerprintKey] == fingerprintOf(prepareOneAtATime(scenarioAt(number)));
    } catch (const InputError&) {
      return false;  // The run will say why.
    }
  };
  Rows rows;
  for (const std::size_t number : numbers) {
    for (const std::string& device : devices) {
      if (rows.contains(number) || !std::filesystem::exists(fileOf(number, device))) continue;
      Row row = Row::parse(readFile(fileOf(number, device)), nullptr, false);
      if (isStillValid(number, row)) rows[number] = std::move(row);
    }
  }
  return rows;
}

Sweep::Row Sweep::rowOf(std::size_t number, const std::shared_ptr<Device>& device) const {
  constexpr Tick stride = 16;
  Row row;
  for (const Variation& variation : variations_)
    row[variation.key] = jsonOf(combinations_[number].at(variation.key).value);
  const Stopwatch stopwatch;
  std::unique_ptr<Run> run;
  std::string failure;
  try {
    run = startRun(prepareOneAtATime(scenarioAt(number)), device);
    const Tick end = run->clock().tickAt(run->experiment().scenario.until);
    while (run->tick() < end && !run->isOver() && !interrupted())
      run->advanceTo(std::min(end, run->tick() + stride));
    run->noteUnmetConditions();
    if (scenario_.comparison)
      run->notify("A sweep runs only the original of a comparison, and not its copy.");
    failure = run->simulation().statistics().shortfall;
  } catch (const std::runtime_error& error) {
    failure = error.what();
  }
  if (interrupted()) return {};

  if (failure.empty()) {
    const Statistics statistics = summaryOf(*run);
    const std::vector<ColumnInfo>& columns = run->experiment().description().columns;
    const Series samples = run->takeSamples();
    for (const std::string& measure : measures_)
      row[measure] = jsonOf(measureOf(measure, columns, samples, statistics, "--measure"));
    for (const auto& [key, value] : statistics.results) row.emplace(key, jsonOf(value));
    for (const std::size_t column : writtenColumnsOf(*run))
      row.emplace(columns[column].key, samples.last(column));
    if (keepsSeries_) {
      const std::filesystem::path file = fileOf(number, nameOf(device)).replace_extension(".csv");
      writeFile(file, formatCsv(columns, samples, writtenColumnsOf(*run)));
      row[seriesKey] = file.lexically_relative(folder_).string();
    }
  }
  row.update({{"device", run ? nameOf(device, run->experiment()) : nameOf(device)},
              {"version", programVersion()},
              {"wall_s", stopwatch.seconds()},
              {"failure", failure},
              {"warnings", run ? run->warnings() : std::vector<std::string>()},
              {fingerprintKey, run ? fingerprintOf(run->experiment()) : ""}});
  return row;
}

void Sweep::run(const std::vector<std::size_t>& numbers, const std::vector<std::shared_ptr<Device>>& devices,
                Rows& rows, const std::function<void(const Row&)>& onRow) const {
  std::vector<std::size_t> left = numbers;
  std::erase_if(left, [&](std::size_t number) { return rows.contains(number); });
  std::atomic<std::size_t> next = 0;
  std::mutex mutex;
  const auto work = [&](const std::shared_ptr<Device>& device) {
    for (std::size_t turn = next++; turn < left.size() && !interrupted(); turn = next++) {
      const Row row = rowOf(left[turn], device);
      if (row.is_null()) return;
      // A failed run leaves no file and is tried again next time, since the cause may have been the device.
      if (row.value("failure", "unfinished").empty())
        writeFile(fileOf(left[turn], nameOf(device)), textOf(row));
      const std::scoped_lock lock(mutex);
      onRow(rows[left[turn]] = row);
    }
  };
  std::vector<std::future<void>> workers;
  workers.reserve(devices.size());
  for (const std::shared_ptr<Device>& device : devices)
    workers.push_back(std::async(std::launch::async, work, device));
  for (std::future<void>& worker : workers) worker.get();
}

}  // namespace rotorlab
