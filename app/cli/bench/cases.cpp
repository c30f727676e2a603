#include "app/cli/bench/cases.h"

#include <fmt/core.h>
#include <algorithm>

#include "app/cli/bench/meshes.h"
#include "app/cli/common/options.h"
#include "core/support/resources.h"
#include "core/support/text.h"

namespace rotorlab {

std::vector<std::vector<std::string>> benchTable(const std::string& name) {
  std::vector<std::vector<std::string>> rows;
  for (const std::string& line : split(resource("resources/bench/" + name + ".txt"), '\n')) {
    if (line.empty() || line[0] == '#') continue;
    for (std::string& cell : rows.emplace_back(split(line, '|'))) cell = std::string(trim(cell));
  }
  return rows;
}

std::vector<std::string> casesMeantBy(const std::string& word) {
  std::vector<std::string> names;
  for (const std::vector<std::string>& row : benchTable("cases")) names.push_back(row[0]);
  std::vector<std::string> series = names;
  std::erase_if(series, [&](const std::string& name) { return !name.starts_with(lowerCase(word) + "-"); });
  for (const GallerySection& section : gallery()) {
    for (const Scenario& scenario : section.scenarios) {
      if (std::ranges::count(names, scenario.name) == 0) names.push_back(scenario.name);
    }
  }
  if (const auto name = matchWord(word, names)) return {*name};
  for (const std::vector<std::string>& list : benchTable("lists")) {
    if (list[0] == lowerCase(word)) return split(list[1], ' ');
    names.push_back(list[0]);
  }
  if (series.empty() && std::filesystem::is_regular_file(word)) return {word};
  if (series.empty()) throw InputError(fmt::format("unknown case '{}'. {}", word, suggestion(word, names)));
  return series;
}

BenchCase benchCase(const std::string& name) {
  for (const std::vector<std::string>& row : benchTable("cases")) {
    if (row[0] != name) continue;
    const std::vector<std::string> words = split(row[1], ' ');
    const std::optional<std::string> own = findResource("resources/bench/" + words[0] + ".toml");
    Scenario scenario = own ? parseScenario(*own, name) : loadScenario(words[0]);
    changeScenario(scenario, changesOf({.assignments = {words.begin() + 2, words.end()}}));
    const std::vector<std::string> span = split(words[1], ':');
    scenario.until = parseNumber(span.back()).value_or(0);
    std::shared_ptr<ScratchFolder> files;
    if (words[0].starts_with("tetrahedra")) {
      files = std::make_shared<ScratchFolder>();
      Value& shape = scenario.parameters.at("tissue.shape").value;
      const std::filesystem::path file = files->path() / "mesh.vtu";
      toText(shape) == "ventricle" ? writeVentricleOfTetrahedra(file)
                                   : writeBlockOfTetrahedra(std::stoi(toText(shape)), file);
      shape = file.string();
    }
    return {name,   scenario,
            row[2], row.size() > 3 ? parseNumber(row[3]).value_or(0) : 0,
            files,  span.size() > 1 ? parseNumber(span[0]).value_or(0) : 0};
  }
  return {name, loadScenario(name)};
}

}  // namespace rotorlab
