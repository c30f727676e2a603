#include "lib/formats/checkpoint.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/simulation/fingerprint.h"
#include "core/simulation/linked_files.h"
#include "core/support/files.h"
#include "core/support/version.h"
#include "lib/formats/checkpoint_file.h"

namespace rotorlab {
namespace {

constexpr const char* earlierRowsText = "earlier_rows";
constexpr const char* warningsText = "warnings";
/// Warnings may have several lines, so they are joined with ASCII's record separator.
constexpr char betweenWarnings = '\x1E';

std::string nameOfRows(const std::string& checksum) {
  return fmt::format("{}/{}.bin", checkpointRowsFolder, checksum);
}

std::vector<double> valuesOfRows(const Series& samples, std::size_t first, std::size_t end) {
  std::vector<double> values((end - first) * samples.columnCount());
  for (std::size_t at = 0; at < values.size(); ++at) values[at] = samples.at(first, at);
  return values;
}

/// Gives a checkpoint of format 1 the datasets that tell today's format where the run was.
void upgradeRunDatasets(Snapshot& run) {
  // The tick, and then a column's number and its previous sample for each waiting event.
  const std::vector<double> numbers = run.get<double>("tick_and_waits");
  std::vector<double> previous;
  for (std::size_t at = 2; at < numbers.size(); at += 2) previous.push_back(numbers[at]);
  run.put("tick", std::vector{static_cast<Tick>(numbers.at(0))});
  run.put("waiting_previous", previous);
}

/// Format 1 does not say which values were chosen. Those are the ones that an event has set, and any others
/// that differ from what they would inherit.
Parameters formatOneParameters(const Experiment& experiment, const Settings& present,
                               std::size_t eventsDone) {
  Parameters parameters = experiment.parameters;
  for (const Event& event : std::span(experiment.scenario.events).first(eventsDone)) {
    const bool applies = event.side == Side::Both || event.side == experiment.side;
    if (event.action != setAction || event.condition || !applies) continue;
    for (const auto& [key, setting] : event.arguments) parameters.set(key, setting);
  }
  // In the order of declaration, so that a key is set before those that inherit from it.
  for (const ParameterSpec& spec : experiment.parameters.specs()) {
    const auto saved = present.find(present.contains(spec.key) ? spec.key : spec.alias);
    if (spec.live && saved != present.end() && saved->second.value != parameters.value(spec.key))
      parameters.set(spec.key, saved->second);
  }
  return parameters;
}

Parameters withChosenValues(Parameters parameters, const Settings& chosen) {
  for (const auto& [key, setting] : chosen) {
    if (parameters.spec(key, setting.origin).live) parameters.set(key, setting);
  }
  return parameters;
}

/// In format 1, waiting events are upgraded like the others, as part of the scenario that they came from.
std::vector<Event> upgradedWaitingEvents(Scenario formatOne, std::vector<Event> waiting,
                                         const SimulationKind& kind) {
  formatOne.events = std::move(waiting);
  upgradeScenario(kind, formatOne);
  std::erase_if(formatOne.events, [](const Event& event) { return !event.condition; });
  return formatOne.events;
}

std::vector<Run::Waiting> waitingOf(const std::vector<Event>& events, const std::vector<double>& previous,
                                    const Experiment& experiment) {
  const std::vector<ColumnInfo>& columns = experiment.description().columns;
  std::vector<Run::Waiting> waiting;
  for (const Event& saved : events) {
    const Event event = experiment.check(saved);
    const auto column =
        std::ranges::find(columns, event.condition.value_or(Condition()).column, &ColumnInfo::key);
    waiting.push_back(
        {event, static_cast<std::size_t>(column - columns.begin()), previous.at(waiting.size())});
  }
  return waiting;
}

/// A device may keep more states than another, and a shape file may have changed.
void requireSameSize(const Snapshot& saved, const Snapshot& fresh, const std::string& file) {
  for (const auto& [name, array] : fresh.arrays()) {
    if (!name.starts_with("state/") ||
        (saved.contains(name) && saved.arrays().at(name).size() == array.size()))
      continue;
    throw InputError(
        file, "the checkpoint does not fit this run. Go on with the device and the files that made it.");
  }
}

/// The rows that a CheckpointWriter has put into files of their own. Empty if any of those is missing or
/// damaged.
std::optional<std::vector<double>> earlierRowsOf(const CheckpointFile& content,
                                                 const std::filesystem::path& file) {
  std::vector<double> rows;
  if (!content.texts.contains(earlierRowsText)) return rows;
  for (const std::string& checksum : split(content.texts.at(earlierRowsText), ',')) {
    const std::filesystem::path part = file.parent_path() / nameOfRows(checksum);
    if (checksum.empty() || checksumOfFile(part) != checksum) return std::nullopt;
    const std::string bytes = readFile(part);
    const std::size_t count = bytes.size() / sizeof(double);
    rows.resize(rows.size() + count);
    std::memcpy(std::span(rows).last(count).data(), bytes.data(), count * sizeof(double));
  }
  return rows;
}

/// Columns are matched by name. One that is newer than the checkpoint has no values up to there.
Series samplesOf(const CheckpointFile& content, Run& run) {
  const std::vector<ColumnInfo>& columns = run.experiment().description().columns;
  const std::filesystem::path& file = run.experiment().scenario.checkpoint;
  const std::vector<std::string> saved = split(content.texts.at("columns"), ',');
  std::optional<std::vector<double>> earlier = earlierRowsOf(content, file);
  if (!earlier) {
    run.notify(
        fmt::format("The series lacks its early rows. They were in the folder '{}' beside {}, which is "
                    "missing or damaged.",
                    checkpointRowsFolder, file.string()));
  }
  std::vector<double> rows = std::move(earlier).value_or(std::vector<double>());
  std::ranges::copy(content.run.get<double>("series"), std::back_inserter(rows));
  std::vector<std::size_t> sources(columns.size());
  std::ranges::transform(columns, sources.begin(), [&](const ColumnInfo& column) {
    return static_cast<std::size_t>(std::ranges::find(saved, column.key) - saved.begin());
  });
  Series samples(columns.size());
  std::vector<double> row(columns.size());
  for (std::size_t first = 0; first + saved.size() <= rows.size(); first += saved.size()) {
    std::ranges::transform(sources, row.begin(),
                           [&](std::size_t at) { return at < saved.size() ? rows[first + at] : NAN; });
    samples.addRow(row);
  }
  return samples;
}

/// It has the samples from `firstRow` on.
CheckpointFile contentOf(Run& run, const Scenario& scenario, const Series& samples, std::size_t firstRow) {
  // A simulation that goes back by replay is replayed when it resumes, because its snapshots lack the steps
  // before them.
  Run::Moment moment = run.experiment().description().goesBackByReplay ? Run::Moment{run.tick()} : run.save();
  Scenario present{.simulation = scenario.simulation, .parameters = moment.parameters.chosenSettings()};
  present.asSaved = {present.parameters, moment.parameters.derivedSettings()};
  std::vector<double> previous;
  for (const Run::Waiting& waiting : moment.waiting) {
    present.events.push_back(waiting.event);
    previous.push_back(waiting.previous);
  }
  std::vector<std::string> columns(samples.columnCount());
  std::ranges::transform(run.experiment().description().columns, columns.begin(), &ColumnInfo::key);

  CheckpointFile content{.texts = {{"version", programVersion()},
                                   {"device", scenario.recordedOn},
                                   {"scenario", formatScenario(selfContained(scenario))},
                                   {"present", formatScenario(present)},
                                   {warningsText, join(run.warnings(), {&betweenWarnings, 1})},
                                   {"columns", join(columns, ",")}},
                         .snapshot = std::move(moment.state)};
  content.run.put("tick", std::vector{moment.tick});
  content.run.put("time", std::vector{run.time()}, {.unit = run.clock().unit});
  content.run.put("waiting_previous", std::move(previous));
  content.run.put("series", valuesOfRows(samples, firstRow, samples.rowCount()), {.columns = columns});
  return content;
}

/// The warnings of a run hold for all of it, and so for what is resumed too.
void takeOverWarnings(const CheckpointFile& content, Run& run) {
  if (!content.texts.contains(warningsText)) return;
  for (const std::string& warning : split(content.texts.at(warningsText), betweenWarnings)) {
    if (!warning.empty()) run.notify(warning);
  }
}

}  // namespace

void writeCheckpoint(const std::filesystem::path& file, Run& run, const Scenario& scenario,
                     const Series& samples) {
  writeCheckpointFile(file, contentOf(run, scenario, samples, 0));
}

void CheckpointWriter::write(const std::string& name, Run& run, const Scenario& scenario,
                             const Series& samples,
                             const std::function<std::filesystem::path(const std::string&)>& placeOf) {
  constexpr std::size_t mostBytesInside = std::size_t{256} << 10;
  constexpr std::size_t largestPart = std::size_t{32} << 20;
  const std::size_t rowBytes = samples.columnCount() * sizeof(double);
  while ((samples.rowCount() - rowsInParts_) * rowBytes > mostBytesInside) {
    // The newest row stays inside, so that the series is never empty.
    const std::size_t end = std::min(samples.rowCount() - 1, rowsInParts_ + largestPart / rowBytes);
    const std::vector<double> values = valuesOfRows(samples, rowsInParts_, end);
    const std::string_view bytes(reinterpret_cast<const char*>(values.data()),
                                 values.size() * sizeof(double));
    const std::string checksum = checksumOfContent(bytes);
    writeFile(placeOf(nameOfRows(checksum)), bytes);
    parts_.push_back(checksum);
    rowsInParts_ = end;
  }
  CheckpointFile content = contentOf(run, scenario, samples, rowsInParts_);
  if (!parts_.empty()) content.texts[earlierRowsText] = join(parts_, ",");
  writeCheckpointFile(placeOf(name), content);
}

std::optional<Scenario> scenarioOfCheckpoint(const std::filesystem::path& file) {
  std::error_code ignored;
  if (!extensionOf(file).starts_with(".h") || !std::filesystem::is_regular_file(file, ignored))
    return std::nullopt;
  const std::optional<CheckpointFile> content = readCheckpointFile(file);
  if (!content) return std::nullopt;
  Scenario scenario = parseScenario(content->texts.at("scenario"), file.string());
  scenario.checkpoint = file;
  return scenario;
}

Snapshot snapshotInCheckpoint(const std::filesystem::path& file) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(file, ignored))
    throw InputError(file.string(), "there is no such file.");
  std::optional<CheckpointFile> content = readCheckpointFile(file);
  if (!content) throw InputError(file.string(), "this is not a checkpoint, or it is cut short.");
  if (content->format == 1)
    throw InputError(
        file.string(),
        "this checkpoint has an older format. Run it with --save-state, and start from the new one.");
  return std::move(content->snapshot);
}

Series resume(Run& run, const SimulationKind& kind, const std::string& device) {
  const Experiment& experiment = run.experiment();
  const std::string file = experiment.scenario.checkpoint.string();
  std::optional<CheckpointFile> read = readCheckpointFile(file);
  if (!read) throw InputError(file, "this is not a checkpoint, or it is cut short.");
  CheckpointFile& content = *read;
  const bool isFormatOne = content.format == 1;
  if (isFormatOne) upgradeRunDatasets(content.run);
  Run::Moment moment{.tick = content.run.get<Tick>("tick").at(0)};

  const Scenario asWritten = parseScenario(content.texts.at("scenario"), file);
  if (lowerCase(asWritten.simulation) != lowerCase(experiment.scenario.simulation))
    throw InputError(file,
                     fmt::format("the checkpoint is of another simulation, '{}'.", asWritten.simulation));
  Scenario saved = asWritten;
  upgradeScenario(kind, saved);
  // The program that wrote format 1 rounded the events of a file written by hand as it did those that it
  // saved.
  Scenario asRun = experiment.scenario;
  asRun.needsUpgrade = isFormatOne;
  upgradeScenario(kind, asRun);
  if (const auto difference = Fingerprint::ofSaved(saved, experiment, moment.tick)
                                  .differenceFrom({experiment, asRun.events, moment.tick})) {
    throw InputError(
        file, fmt::format("the checkpoint is of a run with {}. Start afresh, or give the checkpoint "
                          "itself as the scenario: it holds its own inputs. To change a live parameter from "
                          "there on, give the scenario a 'set' event after the checkpoint.",
                          *difference));
  }
  takeOverWarnings(content, run);
  // A scenario that names its device has had this said already.
  if (experiment.scenario.recordedOn.empty() && !saved.recordedOn.empty() && saved.recordedOn != device &&
      !experiment.description().runsOnHost) {
    run.notify(
        fmt::format("The run up to {:g} {} was computed on another device ({}), which rounds differently.",
                    run.clock().timeAt(moment.tick), run.clock().unit, saved.recordedOn));
  }
  if (experiment.description().goesBackByReplay) {
    run.keepPace(moment.tick);
    return run.takeSamples();
  }

  moment.nextEvent =
      static_cast<std::size_t>(std::ranges::count_if(experiment.scenario.events, [&](const Event& event) {
        return (isFormatOne ? run.clock().tickAt(event.time) : event.tickOn(run.clock())) <= moment.tick;
      }));
  Scenario present = parseScenario(content.texts.at("present"), file);
  if (isFormatOne) {
    moment.parameters = formatOneParameters(experiment, present.parameters, moment.nextEvent);
    present.events = upgradedWaitingEvents(asWritten, present.events, kind);
    moment.state = experiment.problem->upgradeSnapshot(std::move(content.snapshot));
  } else {
    moment.parameters = withChosenValues(experiment.parameters, present.parameters);
    moment.state = std::move(content.snapshot);
  }
  moment.waiting = waitingOf(present.events, content.run.get<double>("waiting_previous"), experiment);
  requireSameSize(moment.state, run.simulation().save(), file);
  run.restore(moment);
  return samplesOf(content, run);
}

}  // namespace rotorlab
