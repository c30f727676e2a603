#include "core/cardiac/cell/formats/cellml_structure.h"

#include <fmt/format.h>
#include <algorithm>
#include <filesystem>
#include <set>

#include <array>
#include <charconv>
#include <utility>
#include "core/support/errors.h"
#include "core/support/text.h"

namespace rotorlab {
namespace {

constexpr int deepestImport = 30;

template <typename Map>
std::vector<std::string> keysOf(const Map& map) {
  std::vector<std::string> keys;
  keys.reserve(map.size());
  for (const auto& entry : map) keys.push_back(entry.first);
  return keys;
}

void collectEncapsulated(pugi::xml_node reference, bool isInside, const std::string& root,
                         std::set<std::string>& names) {
  for (const pugi::xml_node child : elementsIn(reference, "component_ref")) {
    const std::string name = attributeOf(child, "component");
    if (isInside) names.insert(name);
    collectEncapsulated(child, isInside || name == root || names.contains(name), root, names);
  }
}

std::set<std::string> familyOf(const std::string& root, pugi::xml_node model) {
  std::vector<pugi::xml_node> hierarchies = elementsIn(model, "encapsulation");
  for (const pugi::xml_node group : elementsIn(model, "group")) {
    const auto encapsulates = [](pugi::xml_node relation) {
      return attributeOf(relation, "relationship") == "encapsulation";
    };
    if (std::ranges::any_of(elementsIn(group, "relationship_ref"), encapsulates))
      hierarchies.push_back(group);
  }
  // A hierarchy may be spread over several groups, in any order.
  std::set<std::string> names = {root};
  for (std::size_t before = 0; std::exchange(before, names.size()) != names.size();) {
    for (const pugi::xml_node hierarchy : hierarchies) collectEncapsulated(hierarchy, false, root, names);
  }
  return names;
}

}  // namespace

CellmlStructure::CellmlStructure(const std::string& fileName, TextLoader load)
    : load_(std::move(load)), main_(&open(fileName)) {
  instantiate(*main_, {}, {}, 0);
}

const XmlFile& CellmlStructure::open(const std::string& fileName) {
  if (files_.contains(fileName)) return *files_.at(fileName);
  const XmlFile& file = *(files_[fileName] = std::make_unique<XmlFile>(load_(fileName), fileName));
  if (tagOf(file.root()) != "model")
    file.refuse(file.root(),
                fmt::format("a CellML file holds a <model>, and this one a <{}>.", tagOf(file.root())));
  file.partsOf(file.root(), {"units", "component", "connection", "group", "encapsulation", "import"});
  return file;
}

const XmlFile& CellmlStructure::imported(const XmlFile& file, pugi::xml_node import) {
  const std::string address = file.required(import, "href");
  if (address.find(':') != std::string::npos || address.starts_with("//"))
    file.refuse(import, fmt::format("the import '{}' is not a local file, and nothing is fetched. Save it "
                                    "beside the model, and name it in href.",
                                    address));
  std::string path;
  for (std::size_t at = 0; at < address.size(); ++at) {
    unsigned code = 0;
    const bool isEscape =
        address[at] == '%' && at + 2 < address.size() &&
        std::from_chars(&address[at + 1], &address[at + 3], code, 16).ptr == &address[at + 3];
    path += isEscape ? static_cast<char>(code) : address[at];
    at += isEscape ? 2 : 0;
  }
  std::ranges::replace(path, '\\', '/');
  const std::string name =
      (std::filesystem::path(file.name()).parent_path() / path).lexically_normal().string();
  try {
    if (!files_.contains(name)) load_(name);
  } catch (const InputError& error) {
    file.refuse(import, fmt::format("the import '{}' is missing. {}", address, error.what()));
  }
  return open(name);
}

CellmlStructure::Instances CellmlStructure::instantiate(const XmlFile& file, const std::string& root,
                                                        const std::string& alias, int depth) {
  const std::set<std::string> family = root.empty() ? std::set<std::string>() : familyOf(root, file.root());
  Instances instances;
  const auto wantedName = [&](pugi::xml_node node) -> std::optional<std::string> {
    const std::string name = file.required(node, "name");
    if (instances.contains(name))
      file.refuse(node, fmt::format("the component '{}' is defined twice.", name));
    if (!root.empty() && !family.contains(name)) return std::nullopt;
    return name == root ? alias : name;
  };
  for (const pugi::xml_node node : elementsIn(file.root(), "component")) {
    if (const auto name = wantedName(node)) instances[attributeOf(node, "name")] = add(file, node, *name);
  }
  for (const pugi::xml_node import : elementsIn(file.root(), "import")) {
    for (const pugi::xml_node node : file.partsOf(import, {"component", "units"})) {
      const auto name = tagOf(node) == "component" ? wantedName(node) : std::nullopt;
      if (!name) continue;
      instances[attributeOf(node, "name")] = addImported(file, node, *name, depth);
    }
  }
  for (const pugi::xml_node connection : elementsIn(file.root(), "connection"))
    connect(file, connection, instances, root.empty());
  return instances;
}

const CellmlStructure::Component* CellmlStructure::addImported(const XmlFile& file, pugi::xml_node node,
                                                               const std::string& name, int depth) {
  if (depth == deepestImport)
    file.refuse(node, fmt::format("the imports of '{}' go round in a circle.", name));
  const std::string reference = file.required(node, "component_ref");
  const XmlFile& source = imported(file, node.parent());
  const Instances inner = instantiate(source, reference, name, depth + 1);
  if (!inner.contains(reference))
    file.refuse(node, fmt::format("{} has no component '{}'.", source.name(), reference));
  return inner.at(reference);
}

const CellmlStructure::Component* CellmlStructure::add(const XmlFile& file, pugi::xml_node node,
                                                       std::string name) {
  constexpr std::size_t mostComponents = 5000;
  if (components_.size() == mostComponents)
    file.refuse(node, fmt::format("the model has more than {} components.", mostComponents));
  Component& component = components_.emplace_back(Component{std::move(name), &file, node});
  for (const pugi::xml_node part : file.partsOf(node, {"variable", "math", "units", "reaction", "reset"})) {
    if (tagOf(part) == "reaction" || tagOf(part) == "reset")
      file.refuse(
          part,
          fmt::format("<{}> is not supported. A cell model here is a set of ordinary differential equations.",
                      tagOf(part)));
    if (tagOf(part) != "variable") continue;
    const std::string own = file.required(part, "name");
    if (!component.variables.emplace(own, variables_.size()).second)
      file.refuse(part, fmt::format("the variable '{}' is declared twice.", own));
    joined_.push_back(variables_.size());
    variables_.push_back({own, &component, part, unitOf(file, node, file.required(part, "units"), part, 0)});
  }
  return &component;
}

Unit CellmlStructure::unitOf(const XmlFile& file, pugi::xml_node scope, const std::string& name,
                             pugi::xml_node user, int depth) {
  if (depth > 2 * deepestImport) file.refuse(user, fmt::format("the unit '{}' is defined by itself.", name));
  for (const pugi::xml_node holder : {scope, file.root()}) {
    for (const pugi::xml_node units : elementsIn(holder, "units")) {
      if (attributeOf(units, "name") != name) continue;
      if (!units_.contains(units)) {
        Unit unit = definedUnit(file, units, [&](const std::string& part, pugi::xml_node node) {
          return unitOf(file, holder, part, node, depth + 1);
        });
        units_[units] = std::move(unit);
      }
      return units_.at(units);
    }
  }
  for (const pugi::xml_node import : elementsIn(file.root(), "import")) {
    for (const pugi::xml_node units : elementsIn(import, "units")) {
      if (attributeOf(units, "name") != name) continue;
      const XmlFile& source = imported(file, import);
      return unitOf(source, source.root(), file.required(units, "units_ref"), source.root(), depth + 1);
    }
  }
  if (const std::optional<Unit> standard = standardUnit(name)) return *standard;
  file.refuse(user, fmt::format("the unit '{}' is not defined.", name));
}

std::size_t CellmlStructure::variableOf(const Component& component, const std::string& name,
                                        const XmlFile& file, pugi::xml_node user) {
  if (component.variables.contains(name)) return component.variables.at(name);
  file.refuse(user, fmt::format("the component '{}' has no variable '{}'. {}", component.name, name,
                                suggestion(name, keysOf(component.variables))));
}

void CellmlStructure::connect(const XmlFile& file, pugi::xml_node connection, const Instances& instances,
                              bool isWhole) {
  const std::vector<pugi::xml_node> named = elementsIn(connection, "map_components");
  const pugi::xml_node ends = named.empty() ? connection : named[0];
  const std::array names = {file.required(ends, "component_1"), file.required(ends, "component_2")};
  for (const std::string& name : names) {
    if (instances.contains(name)) continue;
    if (!isWhole) return;
    file.refuse(ends,
                fmt::format("there is no component '{}'. {}", name, suggestion(name, keysOf(instances))));
  }
  for (const pugi::xml_node pair : file.partsOf(connection, {"map_components", "map_variables"})) {
    if (tagOf(pair) != "map_variables") continue;
    const std::size_t first =
        variableOf(*instances.at(names[0]), file.required(pair, "variable_1"), file, pair);
    const std::size_t second =
        variableOf(*instances.at(names[1]), file.required(pair, "variable_2"), file, pair);
    joined_[groupOf(second)] = groupOf(first);
  }
}

std::size_t CellmlStructure::groupOf(std::size_t variable) const {
  while (joined_[variable] != variable) variable = joined_[variable] = joined_[joined_[variable]];
  return variable;
}

}  // namespace rotorlab
