#include "core/cardiac/cell/formats/mmt_document.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "core/cardiac/cell/formats/mmt_expression.h"
#include "core/cardiac/cell/formats/mmt_statements.h"
#include "core/support/errors.h"
#include "core/support/text.h"

namespace rotorlab {
namespace {

std::vector<std::string> wordsOf(const std::string& text) {
  std::istringstream stream(text);
  std::vector<std::string> words;
  for (std::string word; stream >> word;) words.push_back(word);
  return words;
}

std::string checkedName(std::string_view text, const std::string& place) {
  text = trim(text);
  if (text.empty() || nameLength(text) != text.size() || text.find('.') != std::string_view::npos) {
    throw InputError(
        place,
        fmt::format("'{}' is not a name. Use letters, digits and '_', beginning with a letter.", text));
  }
  return std::string(text);
}

/// Where the first of the words "in", "bind" and "label" begins.
std::size_t startOfClauses(std::string_view code) {
  for (std::size_t at = 0; at < code.size();) {
    if (code[at] == '[') at = std::min(code.find(']', at), code.size());
    const std::string_view word = code.substr(at, nameLength(code.substr(at)));
    if (word == "in" || word == "bind" || word == "label") return at;
    at += std::max<std::size_t>(word.size(), 1);
  }
  return code.size();
}

void readClauses(std::string_view code, const std::string& place, MmtVariable& variable) {
  for (code = trim(code); !code.empty(); code = trim(code)) {
    const std::string_view keyword = code.substr(0, nameLength(code));
    const std::string_view rest = trim(code.substr(keyword.size()));
    std::size_t length = nameLength(rest);
    if (keyword == "in" && rest.starts_with('[') && rest.find(']') != std::string_view::npos) {
      length = rest.find(']') + 1;
      variable.unit = trim(rest.substr(1, length - 2));
    } else if ((keyword == "bind" || keyword == "label") && length > 0) {
      (keyword == "bind" ? variable.binding : variable.label) = rest.substr(0, length);
    } else {
      throw InputError(place, fmt::format("cannot read '{}'. Expected 'name = expression', 'in [unit]', "
                                          "'bind name' or 'label name'.",
                                          code));
    }
    code = rest.substr(length);
  }
}

class DocumentReader {
 public:
  MmtDocument read(const std::vector<MmtStatement>& statements, const std::string& origin) {
    if (statements.empty() || lowerCase(statements[0].code) != "[[model]]") {
      throw InputError(statements.empty() ? origin : statements[0].place,
                       "a cell model begins with the line [[model]].");
    }
    bool inProtocol = false;
    for (const MmtStatement& statement : std::span(statements).subspan(1)) {
      if (statement.code.starts_with("[[")) {
        inProtocol = lowerCase(statement.code) == "[[protocol]]";
        if (!inProtocol)
          throw InputError(statement.place, "only [[protocol]] and [[script]] may follow the model.");
      } else if (inProtocol) {
        readPulse(statement);
      } else if (statement.code.starts_with('[') && statement.code.ends_with(']')) {
        component_ = checkedName(statement.code.substr(1, statement.code.size() - 2), statement.place);
        open_.clear();
      } else if (component_.empty()) {
        readHeader(statement);
      } else {
        readInComponent(statement);
      }
    }
    return std::move(document_);
  }

 private:
  struct OpenVariable {
    std::size_t indent = 0;
    std::size_t index = 0;
  };

  static bool isAnnotation(const MmtStatement& statement) {
    return statement.note && nameLength(statement.code) == statement.code.size();
  }

  void readHeader(const MmtStatement& statement) {
    if (isAnnotation(statement)) {
      document_.annotations.entries[statement.code] = statement.note.value_or("");
      return;
    }
    const std::size_t equals = statement.code.find('=');
    if (equals == std::string::npos) {
      throw InputError(statement.place, "expected 'key: text', 'component.state = value' or '[component]'.");
    }
    const std::string left(trim(statement.code.substr(0, equals)));
    const Formula formula{statement.code.substr(equals + 1), statement.place};
    const std::size_t bracket = left.find('(');
    if (bracket != std::string::npos && left.ends_with(')')) {
      MmtFunction function{.body = formula};
      for (const std::string& name : split(left.substr(bracket + 1, left.size() - bracket - 2), ',')) {
        function.parameters.push_back(checkedName(name, statement.place));
      }
      document_.functions.emplace(checkedName(left.substr(0, bracket), statement.place), function);
    } else if (!document_.initialValues.emplace(left, formula).second) {
      throw InputError(statement.place, fmt::format("{} already has an initial value.", left));
    }
  }

  void readInComponent(const MmtStatement& statement) {
    while (!open_.empty() && open_.back().indent >= statement.indent) open_.pop_back();
    MmtVariable* parent = open_.empty() ? nullptr : &document_.variables[open_.back().index];
    if (isAnnotation(statement)) {
      if (parent != nullptr) parent->annotations.entries[statement.code] = statement.note.value_or("");
    } else if (statement.code.find('=') != std::string::npos) {
      readVariable(statement, parent != nullptr ? parent->name : component_);
    } else if (wordsOf(statement.code)[0] == "use") {
      readAliases(statement);
    } else if (parent != nullptr) {
      readClauses(statement.code, statement.place, *parent);
      if (statement.note) parent->annotations.entries["desc"] = *statement.note;
    } else {
      throw InputError(statement.place,
                       fmt::format("cannot read '{}'. Expected 'name = expression'; what belongs "
                                   "to a variable is indented under it.",
                                   statement.code));
    }
  }

  void readVariable(const MmtStatement& statement, const std::string& scope) {
    const std::size_t equals = statement.code.find('=');
    std::string_view left = trim(std::string_view(statement.code).substr(0, equals));
    MmtVariable variable{.isState = left.starts_with("dot(") && left.ends_with(')')};
    if (variable.isState) left = left.substr(4, left.size() - 5);
    variable.name = scope + "." + checkedName(left, statement.place);
    if (!names_.insert(variable.name).second) {
      throw InputError(statement.place, fmt::format("{} is defined twice.", variable.name));
    }
    const std::string right = statement.code.substr(equals + 1);
    const std::size_t clauses = startOfClauses(right);
    variable.formula = {right.substr(0, clauses), statement.place};
    readClauses(right.substr(clauses), statement.place, variable);
    if (statement.note) variable.annotations.entries["desc"] = *statement.note;
    open_.push_back({statement.indent, document_.variables.size()});
    document_.variables.push_back(std::move(variable));
  }

  void readAliases(const MmtStatement& statement) {
    for (const std::string& entry : split(statement.code.substr(3), ',')) {
      const std::vector<std::string> words = wordsOf(entry);
      if (words.size() != 1 && (words.size() != 3 || words[1] != "as")) {
        throw InputError(statement.place,
                         "expected 'use component.variable' or 'use component.variable as name'.");
      }
      const std::string alias = words.back().substr(words.back().rfind('.') + 1);
      document_.aliases[component_ + "." + alias] = {words[0], statement.place};
    }
  }

  void readPulse(const MmtStatement& statement) {
    const std::vector<std::string> words = wordsOf(statement.code);
    if (words.size() != 5) {
      throw InputError(statement.place,
                       "a protocol line has five numbers: level, start, length, period, multiplier.");
    }
    const auto number = [&](std::size_t column) {
      const std::optional<double> value = parseNumber(words[column]);
      if (!value) throw InputError(statement.place, whyNotANumber(words[column]) + ".");
      if (column > 0 && *value < 0)
        throw InputError(statement.place, "only the level of a stimulus may be negative.");
      return *value;
    };
    const Pulse last = document_.protocol.empty() ? Pulse() : document_.protocol.back();
    const double start =
        words[1] == "next" ? last.start + std::max(last.length, last.period * last.count) : number(1);
    document_.protocol.push_back({number(0), start, number(2), number(3), number(4)});
  }

  MmtDocument document_;
  std::string component_;
  std::vector<OpenVariable> open_;
  std::set<std::string> names_;
};

}  // namespace

MmtDocument parseMmtDocument(const std::string& text, const std::string& origin) {
  return DocumentReader().read(splitMmtStatements(text, origin), origin);
}

}  // namespace rotorlab
