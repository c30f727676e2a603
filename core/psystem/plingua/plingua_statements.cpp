#include "core/psystem/plingua/plingua_statements.h"

#include <fmt/core.h>

namespace rotorlab::psystem {
namespace {

class StatementParser {
 public:
  StatementParser(Cursor& cursor, Model model) : in_(&cursor), model_(model) {}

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
    } else if (in_->sees("@ms") ||
               (model_ == Model::TissueSeparation && (in_->sees("@ms1") || in_->sees("@ms2")))) {
      readObjects(result);
    } else {
      result.form = Rule;
      result.rule = model_ == Model::ActiveMembranes ? rule() : cooperativeRule();
    }
  }

  void readObjects(Statement& result) {
    using enum Statement::Form;
    if (in_->accept("@ms")) {
      in_->expect("(", "and a label");
      result.label = label();
      result.environment = environment();
      in_->expect(")", "after the label");
      result.form = in_->accept("+=") ? AddObjects : SetObjects;
      if (result.form == SetObjects) in_->expect("=", "or '+=' after @ms");
    } else {
      result.form = in_->take().text == "@ms1" ? FirstAlphabet : SecondAlphabet;
      if (!in_->accept("=")) in_->expect("+=", "and the alphabet's objects");
    }
    result.rule.products = items();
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
    if (first.text == "(" && model_ != Model::Transition)
      first.at.refuse("priorities, such as (1) before a rule, belong to @model<transition>.");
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
        if (model_ == Model::Probabilistic && (in_->sees(";") || in_->sees(":")))
          in_->peek().at.refuse("a range has ended too soon. If this is a probability, put '::' before it.");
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

  std::optional<LabelSyntax> environment() {
    if (model_ != Model::Probabilistic && in_->sees(","))
      in_->peek().at.refuse(
          "a second label names an environment, and needs @model<probabilistic> at the top of the file.");
    return in_->accept(",") ? std::optional(label()) : std::nullopt;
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
      in_->peek().at.refuse(model_ == Model::ActiveMembranes
                                ? "a rule cannot have brackets within brackets in membrane_division."
                                : "a rule cannot have brackets three deep.");
    in_->expect("]", "to close the membrane");
    if (needsLabel) in_->expect("'", "and the membrane's label");
    if (needsLabel || in_->accept("'")) bracket.label = label();
    if (bracket.label) bracket.environment = environment();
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
    if (!result.sides.empty()) addItems(result.products);
    return result;
  }

  /// Reads the children that follow, and any objects between them.
  void readContents(Bracket& bracket) {
    while (seesBracket()) {
      closeBracket(bracket.children.emplace_back(openBracket("a membrane")), true);
      addItems(bracket.inside);
    }
  }

  void addItems(Items& list) {
    const Items more = items();
    list.list.insert(list.list.end(), more.list.begin(), more.list.end());
    list.dissolves = list.dissolves || more.dissolves;
  }

  RuleSyntax cooperativeRule() {
    RuleSyntax result;
    if (in_->accept("(")) {
      result.priority = in_->expression();
      in_->expect(")", "after the priority");
    }
    result.outside = items();
    result.left = openBracket(result.outside.list.empty() ? "a statement"
                                                          : "'[' after the objects outside the membrane");
    readContents(result.left);
    if (in_->accept("-->")) {
      readContents(result.sides.emplace_back(Bracket{result.left.charge, items()}));
      closeBracket(result.left, true);
    } else {
      closeBracket(result.left, true);
      result.swaps = isTissue(model_) && in_->accept("<-->");
      if (!result.swaps) in_->expect("-->", "after the left side of the rule");
      result.products = items();
      while (seesBracket()) {
        readContents(result.sides.emplace_back(openBracket("a membrane")));
        closeBracket(result.sides.back(), false);
        addItems(result.products);
      }
    }
    if (model_ == Model::Probabilistic && in_->accept("::")) result.probability = in_->expression();
    return result;
  }

  Cursor* in_;
  Model model_;
};

}  // namespace

Statement parseStatement(Cursor& in, Model model) {
  return StatementParser(in, model).statement();
}

std::vector<Statement> parseStatementsUntilBrace(Cursor& in, Model model) {
  return StatementParser(in, model).statementsUntilBrace();
}

}  // namespace rotorlab::psystem
