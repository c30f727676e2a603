#pragma once

#include <functional>
#include <string>

#include <cstdint>
#include <optional>
#include "core/cardiac/cell/formats/xml_file.h"

namespace rotorlab {

/// Writes content MathML as an expression of a .mmt file.
class MathWriter {
 public:
  /// Gives the text for the variable of a <ci>. If `by` is set, it is the text for the derivative with
  /// respect to `by`.
  using Namer = std::function<std::string(pugi::xml_node variable, pugi::xml_node by)>;

  MathWriter(const XmlFile& file, Namer name) : file_(&file), name_(std::move(name)) {}

  /// Throws InputError.
  std::string textOf(pugi::xml_node node) const { return termOf(node).text; }
  /// For a <ci>, its variable. For a first derivative, the variable and the one that it is taken by. Both are
  /// empty for any other node.
  std::pair<pugi::xml_node, pugi::xml_node> subjectOf(pugi::xml_node node) const;

 private:
  enum class Binding : std::uint8_t { Logic, Comparison, Sum, Product, Power, Atom };
  struct Term {
    std::string text;
    Binding binding = Binding::Atom;

    /// The text, in brackets if its own operator binds less tightly.
    std::string atLeast(Binding needed) const { return binding < needed ? "(" + text + ")" : text; }
  };

  Term termOf(pugi::xml_node node) const;
  Term numberOf(pugi::xml_node node) const;
  Term piecewiseOf(pugi::xml_node node) const;
  Term applied(pugi::xml_node node) const;
  static std::optional<Term> chained(const std::string& operation, const std::vector<Term>& operands);
  static std::optional<Term> called(const std::string& operation, const std::vector<Term>& operands);

  const XmlFile* file_;
  Namer name_;
};

/// What a <semantics> wraps, or the node itself.
pugi::xml_node withoutSemantics(pugi::xml_node node);

}  // namespace rotorlab
