#include "core/cardiac/cell/formats/xml_file.h"

#include <fmt/format.h>
#include <algorithm>

#include "core/support/errors.h"
#include "core/support/text.h"

namespace rotorlab {
namespace {

std::string_view withoutPrefix(std::string_view name) {
  return name.substr(name.find(':') + 1);
}

std::string_view namespaceOf(pugi::xml_node node) {
  const std::string_view name = node.name();
  const std::string declaration = name.find(':') == std::string_view::npos
                                      ? "xmlns"
                                      : "xmlns:" + std::string(name.substr(0, name.find(':')));
  for (; !node.empty(); node = node.parent()) {
    if (const pugi::xml_attribute found = node.attribute(declaration.c_str())) return found.value();
  }
  return declaration == "xmlns" ? "" : "undeclared";
}

}  // namespace

std::string tagOf(pugi::xml_node node) {
  return std::string(withoutPrefix(node.name()));
}

std::string attributeOf(pugi::xml_node node, std::string_view name) {
  for (const pugi::xml_attribute attribute : node.attributes()) {
    if (withoutPrefix(attribute.name()) == name) return std::string(trim(attribute.value()));
  }
  return {};
}

std::vector<pugi::xml_node> elementsIn(pugi::xml_node node, std::string_view tag) {
  std::vector<pugi::xml_node> elements;
  for (const pugi::xml_node child : node.children()) {
    if (child.type() == pugi::node_element && (tag.empty() || tagOf(child) == tag)) elements.push_back(child);
  }
  return elements;
}

XmlFile::XmlFile(const std::string& text, std::string name) : name_(std::move(name)) {
  constexpr int deepest = 500;
  for (std::size_t at = text.find('\n'); at != std::string::npos; at = text.find('\n', at + 1))
    lineEnds_.push_back(static_cast<std::ptrdiff_t>(at));
  const pugi::xml_parse_result result =
      document_.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
  if (!result)
    throw InputError(placeAt(result.offset),
                     fmt::format("not valid XML: {}.", lowerCase(result.description())));

  struct DepthCheck : pugi::xml_tree_walker {
    bool for_each(pugi::xml_node& node) override {
      last = node;
      return depth() < deepest;
    }
    pugi::xml_node last;
  } check;
  if (!document_.traverse(check))
    refuse(check.last, fmt::format("elements are nested more than {} deep.", deepest));
}

std::string XmlFile::placeAt(std::ptrdiff_t offset) const {
  return fmt::format("{}:{}", name_, std::ranges::lower_bound(lineEnds_, offset) - lineEnds_.begin() + 1);
}

void XmlFile::refuse(pugi::xml_node node, const std::string& cause) const {
  throw InputError(placeOf(node), cause);
}

std::string XmlFile::required(pugi::xml_node node, const char* attribute) const {
  std::string value = attributeOf(node, attribute);
  if (value.empty()) refuse(node, fmt::format("<{}> needs the attribute '{}'.", tagOf(node), attribute));
  return value;
}

double XmlFile::number(pugi::xml_node node, const char* attribute, double otherwise) const {
  const std::string text = attributeOf(node, attribute);
  const std::optional<double> value = text.empty() ? otherwise : parseNumber(text);
  if (!value) refuse(node, fmt::format("{}: {}.", attribute, whyNotANumber(text)));
  return *value;
}

std::vector<pugi::xml_node> XmlFile::partsOf(pugi::xml_node node,
                                             const std::vector<std::string>& known) const {
  std::vector<pugi::xml_node> parts = elementsIn(node);
  std::erase_if(parts, [](pugi::xml_node part) {
    const std::string_view space = namespaceOf(part);
    return !space.empty() && space.find("cellml.org/cellml/") == std::string_view::npos &&
           !space.ends_with("MathML");
  });
  for (const pugi::xml_node part : parts) {
    if (std::ranges::count(known, tagOf(part)) == 0)
      refuse(part, fmt::format("unknown element <{}> in <{}>. {}", tagOf(part), tagOf(node),
                               suggestion(tagOf(part), known)));
  }
  return parts;
}

}  // namespace rotorlab
