#pragma once

#include <deque>
#include <memory>

#include "core/cardiac/cell/formats/cellml_reader.h"
#include "core/cardiac/cell/formats/cellml_units.h"

namespace rotorlab {

/// The components of a CellML model, imported ones included, and how their variables are connected.
class CellmlStructure {
 public:
  struct Component {
    std::string name;
    const XmlFile* file = nullptr;
    pugi::xml_node node;
    std::map<std::string, std::size_t> variables;
  };

  struct Variable {
    std::string name;
    const Component* component = nullptr;
    pugi::xml_node node;
    Unit unit;
  };

  /// Throws InputError.
  CellmlStructure(const std::string& fileName, TextLoader load);

  const XmlFile& main() const { return *main_; }
  const std::deque<Component>& components() const { return components_; }
  const std::vector<Variable>& variables() const { return variables_; }
  /// Variables that are connected to each other have the same group number.
  std::size_t groupOf(std::size_t variable) const;
  /// Throws InputError, naming the element `user` in `file`.
  static std::size_t variableOf(const Component& component, const std::string& name, const XmlFile& file,
                                pugi::xml_node user);

 private:
  using Instances = std::map<std::string, const Component*>;

  const XmlFile& open(const std::string& fileName);
  const XmlFile& imported(const XmlFile& file, pugi::xml_node import);
  /// If `root` is given, only that component and those that it encapsulates are added, and it is renamed to
  /// `alias`.
  Instances instantiate(const XmlFile& file, const std::string& root, const std::string& alias, int depth);
  const Component* add(const XmlFile& file, pugi::xml_node node, std::string name);
  const Component* addImported(const XmlFile& file, pugi::xml_node node, const std::string& name, int depth);
  void connect(const XmlFile& file, pugi::xml_node connection, const Instances& instances, bool isWhole);
  Unit unitOf(const XmlFile& file, pugi::xml_node scope, const std::string& name, pugi::xml_node user,
              int depth);

  TextLoader load_;
  std::map<std::string, std::unique_ptr<XmlFile>> files_;
  const XmlFile* main_;
  std::deque<Component> components_;
  std::vector<Variable> variables_;
  mutable std::vector<std::size_t> joined_;
  std::map<pugi::xml_node, Unit> units_;
};

}  // namespace rotorlab
