#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "core/psystem/plingua_cursor.h"
#include "core/support/text.h"

namespace rotorlab::psystem {
namespace {

/// P-Lingua 5 defines the model in this file. Here it is built in, and its name only marks the dialect.
bool namesTheModel(const Token& token) {
  return token.sort == Token::Sort::Quoted &&
         lowerCase(token.text).ends_with("membrane_division_model.pli\"");
}

class StatementParser {
 public:
  explicit StatementParser(Cursor& cursor) : in_(&cursor) {}

  std::vector<Statement> statementsUntilBrace() {
    std::vector<Statement> list;
    while (!in_->accept("}")) {
      if (!in_->accept(";")) list.push_back(statement());
    }
    return list;
  }

  Statement statement() {
    const Cursor::Hierarchy hierarchy(*in_);
    Statement result{.at = in_->peek().at};
    if (in_->accept("{")) {
      result.block = statementsUntilBrace();
      if (!in_->sees(":")) return result;
    } else {
      readAction(result);
    }
    if (in_->accept(":")) {
      do {
        result.ranges.push_back(range());
      } while (in_->accept(","));
    }
    in_->expect(";", "to end the statement");
    return result;
  }

 private:
  void readAction(Statement& result) {
    using enum Statement::Form;
    refuseOtherLanguages();
    const bool isLet = in_->acceptKeyword("let");
    if (in_->acceptKeyword("call") || (in_->seesName() && in_->sees("(", 1))) {
      result.form = Call;
      result.target.text = in_->name("the name of a module");
      if (in_->accept("(")) result.target.operands = in_->expressionsUntil(")");
    } else if (isLet || seesAssignment()) {
      result.form = Let;
      result.target = in_->indexedName("a variable");
      in_->expect("=", "after the variable");
      result.value = in_->expression();
    } else if (in_->accept("@mu")) {
      result.form = in_->sees("(") ? Graft : Tree;
      if (result.form == Graft) result.label = labelInBrackets();
      in_->expect(result.form == Graft ? "+=" : "=", "after @mu");
      result.rule.left = tree();
    } else if (in_->accept("@ms")) {
      result.label = labelInBrackets();
      result.form = in_->accept("+=") ? AddObjects : SetObjects;
      if (result.form == SetObjects) in_->expect("=", "or '+=' after @ms");
      result.rule.products = items();
    } else {
      result.form = Rule;
      result.rule = rule();
    }
  }

  void refuseOtherLanguages() const {
    const Token& first = in_->peek();
    const bool isControl = first.text == "if" || first.text == "for" || first.text == "while";
    if ((isControl && in_->sees("(", 1)) || first.text == "return" ||
        (first.text == "do" && in_->sees("{", 1) && !seesAssignment()))
      first.at.refuse(
          fmt::format("'{}' belongs to P-Lingua 5, and is not supported. A range repeats a statement, and "
                      "the condition a<>b selects one.",
                      first.text));
    if (first.text == "(")
      first.at.refuse(
          "priorities, such as (1) before a rule, belong to other models than membrane_division.");
  }

  bool seesAssignment() const {
    std::size_t ahead = 1;
    for (int open = 0;
         (open > 0 || (ahead == 1 && in_->sees("{", 1))) && in_->peek(ahead).sort != Token::Sort::End;
         ++ahead)
      open += (in_->sees("{", ahead) ? 1 : 0) - (in_->sees("}", ahead) ? 1 : 0);
    return in_->seesName() && in_->sees("=", ahead);
  }

  RangeSyntax range() {
    RangeSyntax result{.low = in_->expression()};
    if (!in_->accept("<>")) {
      const auto isStrict = [this] {
        if (!in_->sees("<") && !in_->sees("<=")) in_->refuse("'<=', '<' or '<>' in a range");
        return in_->take().text == "<";
      };
      result.excludesLow = isStrict();
      result.variable = in_->name("the variable of the range");
      result.excludesHigh = isStrict();
    }
    result.high = in_->expression();
    return result;
  }

  LabelSyntax label() {
    if (in_->seesName()) return {in_->indexedName("a label"), true};
    if (in_->peek().sort == Token::Sort::Number) return {in_->atom()};
    if (!in_->accept("{")) in_->refuse("a label");
    LabelSyntax result{in_->expression()};
    in_->expect("}", "to end the label");
    return result;
  }

  LabelSyntax labelInBrackets() {
    in_->expect("(", "and a label");
    LabelSyntax result = label();
    in_->expect(")", "after the label");
    return result;
  }

  Items items() {
    Items result;
    if (!in_->seesName() && !in_->sees("#") && !in_->sees("@d")) return result;
    do {
      if (in_->accept("@d")) {
        result.dissolves = true;
      } else if (!in_->accept("#")) {
        result.list.push_back({in_->indexedName("an object")});
        if (in_->accept("*")) result.list.back().multiplicity = in_->atom();
      }
    } while (in_->accept(","));
    return result;
  }

  bool seesBracket() const {
    return in_->sees("[") || ((in_->sees("+") || in_->sees("-")) && in_->sees("[", 1));
  }

  Bracket openBracket(std::string_view purpose) {
    Bracket bracket;
    if (!seesBracket()) in_->refuse(purpose);
    if (!in_->sees("[")) bracket.charge = in_->take().text == "+" ? Charge::Positive : Charge::Negative;
    in_->take();
    bracket.inside = items();
    return bracket;
  }

  void closeBracket(Bracket& bracket, bool needsLabel) {
    if (seesBracket())
      in_->peek().at.refuse("a rule cannot have brackets within brackets in membrane_division.");
    in_->expect("]", "to close the membrane");
    if (needsLabel) in_->expect("'", "and the membrane's label");
    if (needsLabel || in_->accept("'")) bracket.label = label();
  }

  Bracket tree() {
    const Cursor::Hierarchy hierarchy(*in_);
    Bracket bracket = openBracket("'[' to open a membrane");
    while (seesBracket()) bracket.children.push_back(tree());
    closeBracket(bracket, true);
    return bracket;
  }

  RuleSyntax rule() {
    RuleSyntax result{.outside = items()};
    result.left =
        openBracket(result.outside.list.empty() ? "a statement" : "'[' after the object of a send-in rule");
    result.hasOneBracket = in_->accept("-->");
    if (result.hasOneBracket) result.products = items();
    closeBracket(result.left, true);
    if (result.hasOneBracket) return result;
    in_->expect("-->", "after the left side of the rule");
    result.products = items();
    while (seesBracket()) {
      if (result.sides.size() == 2) in_->peek().at.refuse("a membrane divides into two, not more.");
      result.sides.push_back(openBracket("a membrane"));
      closeBracket(result.sides.back(), false);
    }
    const Items after = result.sides.empty() ? Items() : items();
    result.products.list.insert(result.products.list.end(), after.list.begin(), after.list.end());
    result.products.dissolves = result.products.dissolves || after.dissolves;
    return result;
  }

  Cursor* in_;
};

class FileParser {
 public:
  explicit FileParser(SourceLoader load) : load_(std::move(load)) {}

  Program programOf(const std::string& fileName) {
    read(fileName, load_(fileName));
    if (!program_.modules.contains("main"))
      program_.end.refuse("the program has no module main. Add def main() { ... }.");
    return std::move(program_);
  }

 private:
  void read(const std::string& fileName, const std::string& source) {
    std::vector<Token> tokens = tokensOf(source, fileName);
    program_.isVersion5 = program_.isVersion5 || std::ranges::any_of(tokens, namesTheModel);
    Cursor in(std::move(tokens), program_.isVersion5);
    open_.push_back(fileName);
    seen_.push_back(fileName);
    while (in.peek().sort != Token::Sort::End) {
      if (in.accept("@model") || in.accept("@variant")) {
        readModel(in);
      } else if (in.accept("@include")) {
        readInclude(in);
      } else if (in.acceptKeyword("def")) {
        readModule(in);
      } else if (!in.accept(";")) {
        readGlobal(in);
      }
    }
    open_.pop_back();
    program_.end = in.peek().at;
  }

  static void readModel(Cursor& in) {
    in.expect("<", "and the name of the model");
    const Position at = in.peek().at;
    const std::string model = in.name("the name of a model");
    if (lowerCase(model) != "membrane_division")
      at.refuse(fmt::format("the model '{}' is not supported. Rotorlab runs membrane_division.", model));
    in.expect(">", "after the model");
  }

  void readInclude(Cursor& in) {
    constexpr std::size_t mostFiles = 100;
    if (in.peek().sort != Token::Sort::Quoted) in.refuse("a file's name in double quotes");
    const Token token = in.take();
    if (namesTheModel(token)) return;
    const std::string name =
        (std::filesystem::path(open_.back()).parent_path() / token.text.substr(1, token.text.size() - 2))
            .lexically_normal();
    if (std::ranges::count(open_, name) > 0)
      token.at.refuse(
          fmt::format("the includes form a cycle: {} includes {}.", join(open_, " includes "), name));
    if (std::ranges::count(seen_, name) > 0) return;
    if (seen_.size() == mostFiles)
      token.at.refuse(fmt::format("more than {} files are included.", mostFiles));
    std::string source;
    try {
      source = load_(name);
    } catch (const InputError& error) {
      token.at.refuse(error.what());
    }
    read(name, source);
  }

  void readModule(Cursor& in) {
    const Position at = in.peek().at;
    const std::string name = in.name("the name of the module");
    Module module;
    in.expect("(", "after the name of the module");
    while (!in.accept(")")) {
      if (!module.parameters.empty()) in.expect(",", "or ')' after the parameter");
      module.parameters.push_back(in.name("a parameter"));
    }
    in.expect("{", "to begin the module");
    module.body = StatementParser(in).statementsUntilBrace();
    if (!program_.modules.emplace(lowerCase(name), std::move(module)).second)
      at.refuse(fmt::format("the module '{}' is defined twice.", name));
  }

  void readGlobal(Cursor& in) {
    if (in.sees("!"))
      in.peek().at.refuse(
          "this defines a model for P-Lingua 5, which is not supported. Rotorlab has membrane_division built "
          "in; open a file that uses it.");
    if (!in.seesName()) in.refuse("def, @model, @include or a global variable");
    program_.globals.push_back(StatementParser(in).statement());
    if (program_.globals.back().form != Statement::Form::Let)
      program_.globals.back().at.refuse(
          "only variables can be set outside a module. Move this into def main() { ... }.");
  }

  SourceLoader load_;
  Program program_;
  std::vector<std::string> open_;
  std::vector<std::string> seen_;
};

}  // namespace

Program parseProgram(const std::string& fileName, const SourceLoader& load) {
  return FileParser(load).programOf(fileName);
}

}  // namespace rotorlab::psystem
