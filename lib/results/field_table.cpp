#include "lib/results/field_table.h"

#include "lib/formats/cube_files.h"
#include "lib/results/field_files.h"
#include "lib/results/owned_files.h"

#include <fmt/core.h>
#include <algorithm>

namespace rotorlab {

namespace {

NodeColumns nodeColumnsOf(Run& run) {
  return visitScene(
      run.experiment().description(),
      Overloaded{[&](const GridOutput& output) {
                   const std::shared_ptr<const Solid> solid = std::get<GridField>(sceneOf(run, 0)).solid;
                   return NodeColumns(output.grid, solid ? solid->valueIndices.get() : nullptr,
                                      output.fileMesh.get());
                 },
                 [](const MeshOutput& output) { return NodeColumns({}, nullptr, output.fileMesh.get()); },
                 [](const TreeOutput& /*tree*/) -> NodeColumns {
                   throw InputError(
                       "--fields-format",
                       "the number of membranes changes, so their fields cannot be one table. Use vtk.");
                 }});
}

}  // namespace

FieldTable::FieldTable(Run& run, std::vector<std::size_t> fields, const Provenance& provenance,
                       ResultsFolder& folder, const std::string& prefix, bool continues)
    : run_(&run),
      fields_(std::move(fields)),
      folder_(&folder),
      name_(prefix + fieldTableName),
      columns_(nodeColumnsOf(run)),
      pending_(folder.path() / fieldTableName),
      file_(pending_.temporaryPath()) {
  std::error_code error;
  if (continues && std::filesystem::copy_file(folder.path() / name_, pending_.temporaryPath(),
                                              std::filesystem::copy_options::overwrite_existing, error)) {
    const std::vector<double> times = file_.numbers(run.experiment().description().columns[0].key);
    rowCount_ = static_cast<std::size_t>(std::ranges::upper_bound(times, run.time()) - times.begin());
    if (rowCount_ > 0) lastTime_ = times[rowCount_ - 1];
    return;
  }
  if (run.tick() > 0)
    run.notify(fmt::format("{} begins at {:g} {}, where the run was resumed.", fieldTableName, run.time(),
                           run.clock().unit));
  const ScratchFolder scratch;
  writeCubes(
      {.arrays = columns_.coordinates, .extension = ".h5", .needsDoubles = true, .notes = provenance.notes()},
      scratch.path() / fieldTableName);
  if (!std::filesystem::copy_file(scratch.path() / fieldTableName, pending_.temporaryPath(),
                                  std::filesystem::copy_options::overwrite_existing, error))
    throw RunError(fmt::format("{} could not be written: {}.", name_, error.message()));
}

void FieldTable::add() {
  if (std::exchange(lastTime_, run_->time()) == run_->time()) --rowCount_;
  for (const std::size_t index : fields_) {
    const FieldSample field = fieldOf(*run_, index);
    file_.putRow(columnKeyOf(field.info), rowCount_, columns_.rowOf(numbersOf(field).values()));
  }
  file_.putNumber(run_->experiment().description().columns[0].key, rowCount_++, run_->time());
}

void FieldTable::stage() {
  std::error_code error;
  std::filesystem::rename(pending_.temporaryPath(), folder_->stage(name_), error);
  if (error) throw RunError(fmt::format("{} could not be written: {}.", name_, error.message()));
}

}  // namespace rotorlab
