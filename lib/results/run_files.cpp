#include "lib/results/run_files.h"

#include "lib/formats/cube_files.h"

#include "core/simulation/linked_files.h"
#include "core/support/files.h"
#include "core/support/version.h"
#include "lib/experiment/batch_run.h"
#include "lib/formats/mesh/mesh_files.h"
#include "lib/results/owned_files.h"

namespace rotorlab {

Json summaryJson(Run& run, const Provenance& provenance) {
  const Statistics statistics = summaryOf(run);
  Json summary = {{"version", programVersion()},
                  {"scenario", provenance.scenario.name},
                  {"device", provenance.device},
                  {"method", statistics.method},
                  {"completed", provenance.failure.empty()},
                  {run.experiment().description().columns[0].key, run.time()},
                  {"nodes", statistics.nodes}};
  if (provenance.seconds)
    summary.update(
        {{"wall_s", *provenance.seconds}, {"updates_per_s", statistics.updates / *provenance.seconds}});
  summary.update(resultsOf(statistics));
  if (provenance.failure.empty()) {
    summary["state_checksum"] = run.stateChecksum();
  } else {
    summary["failure"] = provenance.failure;
  }
  summary["warnings"] = run.warnings();
  return summary;
}

std::map<std::string, std::string> Provenance::notes() const {
  Scenario brief = scenario;
  brief.data.clear();
  return {
      {"version", "Rotorlab " + programVersion()}, {"device", device}, {"scenario", formatScenario(brief)}};
}

void stageResults(Run& run, const Series& samples, const Provenance& provenance, ResultsFolder& folder,
                  const std::string& prefix) {
  writeFile(folder.stage(prefix + "series.csv"),
            formatCsv(run.experiment().description().columns, samples, writtenColumnsOf(run)));
  const std::vector<ColumnInfo>& columns = run.experiment().description().columns;
  std::map<std::string, std::vector<std::size_t>> excerpts;
  for (std::size_t index = 0; index < columns.size(); ++index) {
    if (!columns[index].table.empty())
      excerpts.try_emplace(columns[index].table, 1, 0).first->second.push_back(index);
  }
  for (const auto& [name, chosen] : excerpts)
    writeFile(folder.stage(prefix + name + ".csv"), formatCsv(columns, samples, chosen));
  const Scenario whole = selfContained(provenance.scenario);
  writeFile(folder.stage(prefix + scenarioName), formatScenario(whole));
  if (!whole.linked.empty())
    run.notify("scenario.toml is not complete in itself" + adviceOnLinks(whole) + ".");
  for (const DataTable& table : tablesOf(run))
    writeFile(folder.stage(prefix + table.name + ".csv"), formatCsv(table.columns, table.rows));
  for (Cubes& cubes : arraysOf(run)) {
    cubes.notes = provenance.notes();
    writeCubes(cubes, folder.stage(prefix + cubes.name + cubes.extension));
  }
  for (const auto& [file, mesh, arrays] : meshArraysOf(run)) {
    writeFile(folder.stage(prefix + file), extensionOf(file) == ".dat"
                                               ? formatNodeValues(arrays.at(0).values)
                                               : formatVtkMesh(*mesh, arrays, provenance.notes()));
  }
}

void stageSummaryOfCopy(const Json& ofCopy, Json& ofOriginal, ResultsFolder& folder) {
  writeFile(folder.stage(std::string(copyPrefix) + summaryName), textOf(ofCopy));
  const auto told = ofOriginal["warnings"].get<std::set<std::string>>();
  for (const std::string& warning : ofCopy["warnings"].get<std::vector<std::string>>()) {
    if (!told.contains(warning)) ofOriginal["warnings"].push_back(inTheCopy + warning);
  }
  if (ofCopy.contains("failure"))
    ofOriginal.update({{"completed", false}, {"failure", inTheCopy + ofCopy["failure"].get<std::string>()}});
}

void writeNotesBeside(const std::filesystem::path& file, const Provenance& provenance) {
  Json notes = provenance.notes();
  notes["warnings"] = provenance.warnings;
  writeFile(file.string() + ".json", textOf(notes));
}

}  // namespace rotorlab
