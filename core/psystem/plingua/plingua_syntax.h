#pragma once

#include <functional>
#include <map>
#include <optional>

#include "core/psystem/plingua/plingua_tokens.h"
#include "core/psystem/system/system.h"

// A P-Lingua program as it is written, before it is run to give a system.
namespace rotorlab::psystem {

struct Expression {
  /// A name's operands are its indices. A chain applies `text[i]` between operands i and i + 1, from the
  /// left.
  enum class Form : std::uint8_t { Whole, Decimal, Name, Chain, Function };

  Form form = Form::Whole;
  double number = 0;
  std::string text;
  std::vector<Expression> operands;
  Position at;
};

struct Item {
  Expression object;
  std::optional<Expression> multiplicity;
};

struct Items {
  std::vector<Item> list;
  bool dissolves = false;  ///< @d is among them.
};

/// A name, or else something that gives a number.
struct LabelSyntax {
  Expression value;
  bool isName = false;
};

struct Bracket {
  Charge charge = Charge::Neutral;
  Items inside;
  std::vector<Bracket> children;
  std::optional<LabelSyntax> label;
  std::optional<LabelSyntax> environment;  ///< A second label, as in '1,101.
};

/// `outside` [left] --> `products` sides. In the form with one bracket, the products are those inside it.
struct RuleSyntax {
  bool hasOneBracket = false;
  Items outside;
  Bracket left;
  Items products;
  std::vector<Bracket> sides;

  // In a cooperative model, the form with one bracket is stored as that with two.
  bool swaps = false;  ///< Its arrow is <-->.
  std::optional<Expression> priority;
  std::optional<Expression> probability;
};

/// A variable between two bounds or, with no variable, the condition that they differ.
struct RangeSyntax {
  Expression low;
  Expression high;
  std::string variable;
  bool excludesLow = false;
  bool excludesHigh = false;
};

struct Statement {
  enum class Form : std::uint8_t {
    Block,
    Call,
    Let,
    Tree,
    Graft,
    SetObjects,
    AddObjects,
    FirstAlphabet,
    SecondAlphabet,
    Rule
  };

  Form form = Form::Block;
  Position at;
  std::vector<RangeSyntax> ranges;
  std::vector<Statement> block;
  Expression target;  ///< The variable, or the module with its arguments.
  Expression value;
  LabelSyntax label;
  std::optional<LabelSyntax> environment;
  RuleSyntax rule;  ///< Its left bracket is also a tree, and its products the objects of @ms.
};

struct Module {
  std::vector<std::string> parameters;
  std::vector<Statement> body;
};

struct Program {
  bool isVersion5 = false;
  Model model = Model::ActiveMembranes;
  std::vector<Statement> globals;
  std::map<std::string, Module> modules;  ///< By their names in lower case.
  Position end;
  std::vector<Doubt> doubts;
};

/// The error, led by a doubt that may be its real cause.
InputError withDoubt(const InputError& error, const Doubt& doubt);

/// Gives the text of a file. Throws InputError.
using SourceLoader = std::function<std::string(const std::string& fileName)>;

/// Reads the file and those that it includes. Throws InputError, with line and column.
Program parseProgram(const std::string& fileName, const SourceLoader& load);

/// Gives the user's value for a variable that the program never sets, if there is one.
using GivenValues = std::function<std::optional<double>(const std::string& name)>;

/// Gives the seed of random(n). It is called only if the program draws such a number.
using GivenSeed = std::function<double()>;

/// Runs the program. Throws InputError, with line and column.
System expand(const Program& program, const GivenValues& given = {}, const GivenSeed& seed = {});

}  // namespace rotorlab::psystem
