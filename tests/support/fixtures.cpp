#include "tests/support/fixtures.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "core/support/files.h"
#include "core/support/platform.h"

namespace rotorlab {

Settings settingsFrom(const std::string& assignments) {
  Settings settings;
  for (const std::string& assignment : split(assignments, ' ')) {
    const std::vector<std::string> sides = split(assignment, '=');
    if (sides.size() == 2) settings[sides[0]] = {sides[1], "test"};
  }
  return settings;
}

Event eventAt(double time, const std::string& action, const std::string& arguments) {
  return {.time = time, .action = action, .arguments = settingsFrom(arguments)};
}

Experiment experimentOf(const std::string& name, const std::string& changes,
                        const std::vector<Event>& events) {
  Scenario scenario = loadScenario(name);
  changeScenario(scenario, settingsFrom(changes));
  scenario.events.insert(scenario.events.end(), events.begin(), events.end());
  return prepare(scenario);
}

std::shared_ptr<Device> testDevice() {
  const DeviceChoice choice = chooseDevice("auto");
  if (choice.devices.empty()) throw RunError(choice.advice);
  return openDevices(choice.devices);
}

Experiment tissueOf(const std::string& changes, const std::vector<Event>& events) {
  return prepare(tissueScenario(changes, events));
}

Scenario tissueScenario(const std::string& changes, const std::vector<Event>& events) {
  return {.simulation = "cardiac-3d",
          .parameters = settingsFrom(changes),
          .events = events,
          .files = {
              {"passive.mmt", "[[model]]\nc.V = 0\n[c]\ndot(V) = 0\n  in [mV]\n  label membrane_potential"}}};
}

double largestDifference(Run& first, Run& second) {
  const std::vector<float> a = potentialsOf(first);
  const std::vector<float> b = potentialsOf(second);
  double largest = 0;
  for (std::size_t node = 0; node < a.size(); ++node) {
    if (std::isnan(a[node]) != std::isnan(b[node])) return HUGE_VAL;
    largest = std::fmax(largest, std::abs(a[node] - b[node]));
  }
  return largest;
}

void press(Run& run, const std::string& command) {
  for (const Event& event :
       std::ranges::find(run.experiment().description().commands, command, &CommandSpec::name)->events)
    run.post(event);
}

Series seriesOf(const Experiment& experiment, double until) {
  const auto run = startRun(experiment, testDevice());
  run->advanceTo(run->clock().tickAt(until));
  return run->takeSamples();
}

std::vector<float> potentialsOf(Run& run) {
  const auto field = fieldOf(run, 0).values;
  return {field->values().begin(), field->values().end()};
}

std::string refusalOf(const std::function<void()>& work) {
  try {
    work();
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

Table readCsv(const std::filesystem::path& file) {
  const std::vector<std::string> lines = split(trim(readTextFile(file)), '\n');
  const std::vector<std::string> headers = split(lines.at(0), ',');
  Table table;
  for (std::size_t row = 1; row < lines.size(); ++row) {
    const std::vector<std::string> cells = split(lines[row], ',');
    for (std::size_t column = 0; column < headers.size(); ++column) {
      table[headers[column]].push_back(parseNumber(cells.at(column)).value_or(std::nan("")));
    }
  }
  return table;
}

Table tableOf(const std::vector<ColumnInfo>& columns, const Series& series) {
  Table table;
  for (std::size_t column = 0; column < columns.size(); ++column) {
    for (std::size_t row = 0; row < series.rowCount(); ++row)
      table[columns[column].key].push_back(series.at(row, column));
  }
  return table;
}

Table samplesUntil(Run& run, double time) {
  run.advanceTo(run.clock().tickAt(time));
  return tableOf(run.experiment().description().columns, run.takeSamples());
}

Value resultOf(Run& run, const std::string& key) {
  const Statistics statistics = run.simulation().statistics();
  return std::map(statistics.results.begin(), statistics.results.end()).at(key);
}

std::string noticesOf(Run& run) {
  return join(run.takeNotices(), " ");
}

std::string failureOf(const std::function<void()>& work) {
  try {
    work();
  } catch (const RunError& error) {
    return error.what();
  }
  return "no error";
}

std::filesystem::path corpus() {
  return environmentVariable("ROTORLAB_CORPUS").value_or("");
}

TemporaryFolder::TemporaryFolder() {
  std::string pattern = std::filesystem::temp_directory_path() / "rotorlab test é XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw RunError("No temporary folder.");
  path_ = pattern;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::vector<std::string> TemporaryFolder::names() const {
  std::vector<std::string> result;
  for (const auto& entry : std::filesystem::directory_iterator(path_))
    result.push_back(entry.path().filename());
  std::ranges::sort(result);
  return result;
}

}  // namespace rotorlab
