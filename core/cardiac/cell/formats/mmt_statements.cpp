#include "core/cardiac/cell/formats/mmt_statements.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/support/errors.h"
#include "core/support/text.h"

namespace rotorlab {
namespace {

constexpr std::string_view tripleQuote = R"(""")";

class StatementSplitter {
 public:
  StatementSplitter(const std::string& text, std::string origin)
      : lines_(split(text, '\n')), origin_(std::move(origin)) {}

  std::vector<MmtStatement> run() {
    std::vector<MmtStatement> statements;
    while (next_ < lines_.size()) {
      if (trim(lines_[next_]).starts_with(tripleQuote)) {
        skipBlockComment();
        continue;
      }
      MmtStatement statement = readStatement();
      if (lowerCase(statement.code) == "[[script]]") {
        skipScript();
      } else if (!statement.code.empty()) {
        statements.push_back(std::move(statement));
      }
    }
    return statements;
  }

 private:
  static std::size_t indentOf(const std::string& line) {
    constexpr std::size_t tabWidth = 8;
    std::size_t indent = 0;
    for (const char c : line.substr(0, line.find_first_not_of(" \t"))) {
      indent += c == '\t' ? tabWidth - indent % tabWidth : 1;
    }
    return indent;
  }

  MmtStatement readStatement() {
    MmtStatement statement{.place = fmt::format("{}:{}", origin_, next_ + 1),
                           .indent = indentOf(lines_[next_])};
    for (bool continues = true; continues;) {
      if (next_ == lines_.size())
        throw InputError(statement.place, "a '(' in this statement is never closed.");
      const std::string_view line = lines_[next_++];
      const std::size_t end = std::min(line.find_first_of("#:"), line.size());
      std::string_view code = trim(line.substr(0, end));
      continues = code.ends_with('\\') && next_ < lines_.size();
      if (continues) code.remove_suffix(1);
      statement.code += fmt::format("{}{}", statement.code.empty() ? "" : " ", code);
      if (line.substr(end).starts_with(':')) {
        statement.note = readNote(trim(line.substr(end + 1)), statement.place);
        break;
      }
      continues =
          continues || std::ranges::count(statement.code, '(') > std::ranges::count(statement.code, ')');
    }
    return statement;
  }

  std::string readNote(std::string_view line, const std::string& place) {
    if (!line.starts_with(tripleQuote)) return std::string(line);
    line.remove_prefix(tripleQuote.size());
    std::string note;
    while (line.find(tripleQuote) == std::string_view::npos) {
      if (next_ == lines_.size()) throw InputError(place, "this text in triple quotes never ends.");
      note += fmt::format("{} ", trim(line));
      line = lines_[next_++];
    }
    note += trim(line.substr(0, line.find(tripleQuote)));
    return std::string(trim(note));
  }

  void skipBlockComment() {
    const std::string_view line = trim(lines_[next_++]);
    readNote(line, fmt::format("{}:{}", origin_, next_));
  }

  void skipScript() {
    while (next_ < lines_.size() && !lowerCase(lines_[next_]).starts_with("[[protocol]]")) ++next_;
  }

  std::vector<std::string> lines_;
  std::string origin_;
  std::size_t next_ = 0;
};

}  // namespace

std::vector<MmtStatement> splitMmtStatements(const std::string& text, const std::string& origin) {
  return StatementSplitter(text, origin).run();
}

}  // namespace rotorlab
