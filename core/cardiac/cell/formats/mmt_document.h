#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/cardiac/cell/model/cell_model.h"

namespace rotorlab {

/// The text of an expression, and "file:line" for messages.
struct Formula {
  std::string text;
  std::string place;
};

struct MmtVariable {
  std::string name;  ///< With its component and the variables that it is nested in: "ina.m.alpha".
  Formula formula;
  bool isState = false;
  std::string unit;
  std::string binding;
  std::string label;
  Annotations annotations;
};

struct MmtFunction {
  std::vector<std::string> parameters;
  Formula body;
};

/// Functions of one name differ in the number of their arguments.
using MmtFunctions = std::multimap<std::string, MmtFunction>;

/// The structure of a .mmt file, with its expressions still as text. Its script is never read.
struct MmtDocument {
  Annotations annotations;
  std::vector<MmtVariable> variables;
  std::map<std::string, Formula> initialValues;
  std::map<std::string, Formula> aliases;  ///< From "component.alias" to the variable's name.
  MmtFunctions functions;
  std::vector<Pulse> protocol;  ///< In the model's unit of time.
};

/// Throws InputError.
MmtDocument parseMmtDocument(const std::string& text, const std::string& origin);

/// The text of a .mmt file. The document must have no nested variables, aliases, functions or protocol, as is
/// true of one read from CellML.
std::string formatMmt(const MmtDocument& document);

/// Empty names leave the choice to the file's labels, or else to a guess.
struct CellRoles {
  std::string potential;
  std::string stimulus;
};

/// Throws InputError.
CellModel buildCellModel(const MmtDocument& document, const std::string& origin, const CellRoles& roles = {});

}  // namespace rotorlab
