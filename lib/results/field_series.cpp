#include "lib/results/field_series.h"

#include <fmt/format.h>
#include <algorithm>
#include <utility>

#include "core/support/files.h"
#include "lib/results/field_files.h"
#include "lib/results/owned_files.h"

namespace rotorlab {

FieldSeries::FieldSeries(Run& run, std::vector<std::size_t> fields, const Provenance& provenance,
                         ResultsFolder& folder, std::string prefix)
    : run_(&run),
      fields_(std::move(fields)),
      notes_(provenance.notes()),
      folder_(&folder),
      prefix_(std::move(prefix)) {
  for (const std::string& name : folder.filesIn(prefix_ + "fields")) {
    const double tick = parseNumber(std::filesystem::path(name).stem().string()).value_or(HUGE_VAL);
    if (tick <= static_cast<double>(run.tick())) {
      ticks_.insert(static_cast<Tick>(tick));
    } else {
      folder.discard(name);
    }
  }
  folder.discard(prefix_ + fieldListName);
  stageList();
}

std::string FieldSeries::nameAt(Tick tick) const {
  return fmt::format("fields/{:08}{}", tick, fieldFileExtension(run_->experiment().description()));
}

void FieldSeries::add() {
  writeFile(folder_->stage(prefix_ + nameAt(run_->tick())), formatFieldFile(*run_, fields_, notes_));
  ticks_.insert(run_->tick());
  if (ticks_.size() > listedCount_ + listedCount_ / 32) stageList();
}

void FieldSeries::stageList() {
  if (std::exchange(listedCount_, ticks_.size()) == ticks_.size()) return;
  std::string list =
      "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"0.1\">\n  <Collection>\n";
  for (const Tick tick : ticks_)
    list += fmt::format("    <DataSet timestep=\"{}\" part=\"0\" file=\"{}\"/>\n", run_->clock().timeAt(tick),
                        nameAt(tick));
  writeFile(folder_->stage(prefix_ + fieldListName), list + "  </Collection>\n</VTKFile>\n");
}

std::vector<std::size_t> fieldsNamed(const std::string& keys, const Description& description) {
  ParameterSpec spec{.key = "--fields", .choices = {"all"}};
  for (const FieldInfo& field : description.fields()) spec.choices.push_back(field.key);
  std::vector<std::size_t> indices;
  for (const std::string& given : split(keys, ',')) {
    const std::string key = toText(checked(spec, {given}));
    for (std::size_t index = 0; index < description.fields().size(); ++index) {
      const FieldInfo& field = description.fields()[index];
      if (key == field.key || (key == "all" && field.needs.empty())) indices.push_back(index);
    }
  }
  return indices;
}

}  // namespace rotorlab
