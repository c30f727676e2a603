#include "core/simulation/linked_files.h"

#include <fmt/format.h>
#include <algorithm>
#include <mutex>
#include <utility>

#include "core/support/files.h"
#include "core/support/text.h"

namespace rotorlab {
namespace {

std::filesystem::path unpacked(const std::string& name, const std::string& bytes) {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  static const ScratchFolder scratch;
  std::filesystem::path file =
      scratch.path() / Checksum().add(bytes).hex() / std::filesystem::path(name).filename();
  if (!std::filesystem::exists(file)) writeFile(file, bytes);
  return file;
}

std::vector<Setting*> mentionsOf(const std::string& name, Scenario& scenario) {
  std::vector<Setting*> mentions;
  for (auto& entry : scenario.parameters) mentions.push_back(&entry.second);
  for (Settings* saved : {&scenario.asSaved.chosen, &scenario.asSaved.derived}) {
    for (auto& entry : *saved) mentions.push_back(&entry.second);
  }
  if (scenario.comparison && scenario.comparison->fromTheStart)
    mentions.push_back(&*scenario.comparison->fromTheStart);
  std::erase_if(mentions, [&](const Setting* setting) { return setting->value != Value(name); });
  return mentions;
}

}  // namespace

std::filesystem::path locateFile(ParameterReader& reader, Scenario& scenario, const std::string& key) {
  const std::string name = reader.declared().text(key);
  if (scenario.data.contains(name)) return unpacked(name, *scenario.data.at(name));
  // A file that is too large to embed must be found from wherever the scenario is put.
  std::filesystem::path file = std::filesystem::absolute(scenario.folder / name).lexically_normal();
  reader.amend(key, file.string());
  std::error_code error;
  LinkedFile& linked = scenario.linked[file.string()] = {};
  // What is saved with the results must be what was run, even if the file changes in the meantime.
  if (std::filesystem::file_size(file, error) <= roomInScenario && !error)
    linked.bytes = std::make_shared<std::string>(readFile(file));
  linked.checksum = linked.bytes ? checksumOfContent(*linked.bytes) : checksumOfFile(file);
  return file;
}

Scenario selfContained(Scenario scenario, std::size_t room) {
  // A scenario keeps the files that it holds and does not use, since an edit may turn to them again.
  if (room < roomInScenario)
    std::erase_if(scenario.data, [&](const auto& entry) {
      return mentionsOf(entry.first, scenario).empty() &&
             std::ranges::count(scenario.steps, entry.first, &LessonStep::picture) == 0;
    });
  for (const auto& [path, file] : std::exchange(scenario.linked, {})) {
    const std::vector<Setting*> mentions = mentionsOf(path, scenario);
    if (mentions.empty()) continue;
    if (!file.bytes || file.bytes->size() > room) {
      scenario.linked[path] = file;
      scenario.asSaved.fileChecksums[path] = {file.checksum};
      continue;
    }
    room -= file.bytes->size();
    std::string name = std::filesystem::path(path).filename().string();
    if (scenario.data.contains(name)) name = fmt::format("{}-{}", scenario.data.size(), name);
    scenario.data[name] = file.bytes;
    for (Setting* setting : mentions) setting->value = name;
  }
  return scenario;
}

std::string adviceOnLinks(const Scenario& scenario) {
  if (scenario.linked.empty()) return {};
  std::vector<std::string> paths;
  paths.reserve(scenario.linked.size());
  for (const auto& entry : scenario.linked) paths.push_back(entry.first);
  return fmt::format(". It could not take in {}, which has to be sent along", join(paths, " and "));
}

std::vector<std::filesystem::path> inputsOf(const Scenario& scenario) {
  std::vector<std::filesystem::path> inputs = {scenario.origin};
  inputs.reserve(1 + scenario.files.size() + scenario.linked.size());
  for (const auto& entry : scenario.files) inputs.push_back(scenario.folder / entry.first);
  for (const auto& entry : scenario.linked) inputs.emplace_back(entry.first);
  // These may be the pictures of a lesson, which were read from beside it.
  for (const auto& entry : scenario.data) {
    if (const std::string kind = extensionOf(entry.first); kind == ".png" || kind.starts_with(".jp"))
      inputs.push_back(scenario.folder / entry.first);
  }
  return inputs;
}

void refuseToOverwriteInput(const Scenario& scenario, const std::filesystem::path& output) {
  if (std::ranges::any_of(inputsOf(scenario), [&](const auto& input) { return isSameFile(input, output); }))
    throw InputError(output.string(),
                     "this command reads that file, and will not overwrite it. Choose another name.");
}

}  // namespace rotorlab
