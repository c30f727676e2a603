#pragma once

#include <pugixml.hpp>
#include <string>
#include <vector>

namespace rotorlab {

/// An XML file that can give the line of each element. Entities and external parts are never loaded.
class XmlFile {
 public:
  /// Throws InputError.
  XmlFile(const std::string& text, std::string name);

  const std::string& name() const { return name_; }
  pugi::xml_node root() const { return document_.document_element(); }
  std::string placeOf(pugi::xml_node node) const { return placeAt(node.offset_debug()); }
  [[noreturn]] void refuse(pugi::xml_node node, const std::string& cause) const;
  /// Throws InputError if it is missing.
  std::string required(pugi::xml_node node, const char* attribute) const;
  double number(pugi::xml_node node, const char* attribute, double otherwise) const;
  /// The children that are CellML, MathML or have no namespace. Throws InputError if one is not `known`.
  std::vector<pugi::xml_node> partsOf(pugi::xml_node node, const std::vector<std::string>& known) const;

 private:
  std::string placeAt(std::ptrdiff_t offset) const;

  std::string name_;
  std::vector<std::ptrdiff_t> lineEnds_;
  pugi::xml_document document_;
};

/// These ignore the prefix of a namespace.
std::string tagOf(pugi::xml_node node);
std::string attributeOf(pugi::xml_node node, std::string_view name);
std::vector<pugi::xml_node> elementsIn(pugi::xml_node node, std::string_view tag = {});

}  // namespace rotorlab
