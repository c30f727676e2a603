#pragma once

#include "core/psystem/plingua/plingua_cursor.h"

// Both throw InputError. The model decides which forms of rule there are.
namespace rotorlab::psystem {

Statement parseStatement(Cursor& in, Model model);

/// Reads up to and including a closing brace.
std::vector<Statement> parseStatementsUntilBrace(Cursor& in, Model model);

}  // namespace rotorlab::psystem
