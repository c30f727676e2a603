#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "core/cardiac/cell/formats/mmt_document.h"

namespace rotorlab {

/// The length of the name, dots included, with which `text` begins; 0 if there is none.
std::size_t nameLength(std::string_view text);

/// Turns the expressions of a .mmt file into nodes of a graph.
class FormulaReader {
 public:
  /// Gives the value of a name, or with `rate` its derivative in time.
  using Resolver = std::function<Expr(const std::string& name, bool rate)>;

  FormulaReader(Graph& graph, const MmtFunctions& functions) : graph_(graph), functions_(functions) {}

  /// The resolver may call this again. Throws InputError.
  Expr read(const Formula& formula, const Resolver& resolve);

 private:
  class Parser;

  Graph& graph_;
  const MmtFunctions& functions_;
  int depth_ = 0;
  int terms_ = 0;
};

}  // namespace rotorlab
