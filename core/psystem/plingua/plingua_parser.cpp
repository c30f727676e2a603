#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "core/psystem/plingua/plingua_statements.h"
#include "core/support/text.h"

namespace rotorlab::psystem {
namespace {

/// P-Lingua 5 defines each model in a file. Here they are built in, and such a name only marks the dialect.
bool namesAModel(const Token& token) {
  const std::string text = lowerCase(token.text);
  return std::ranges::any_of(
      std::array<std::string, 5>{"membrane_division_model", "pdp_model", "transition_model",
                                 "tissue_division_model", "tissue_separation_model"},
      [&](const std::string& stem) {
        return token.sort == Token::Sort::Quoted && text.ends_with(stem + ".pli\"");
      });
}

/// Turns @include <name> into @include "name".
void quoteAngledIncludes(std::vector<Token>& tokens) {
  for (auto token = tokens.begin(); token + 1 < tokens.end(); ++token) {
    if (token->text != "@include" || token[1].text != "<") continue;
    const auto last = std::find_if(token, tokens.end(), [&](const Token& next) {
      return next.text == ">" || next.at.line != token->at.line;
    });
    if (last == tokens.end() || last->text != ">") continue;
    std::string name;
    for (auto part = token + 2; part != last; ++part) name += part->text;
    token[1] = {Token::Sort::Quoted, '"' + name + '"', token[1].at};
    tokens.erase(token + 2, last + 1);
  }
}

std::optional<Model> modelNamed(const std::string& name) {
  const std::map<std::string, Model> models = {
      {"membrane_division", Model::ActiveMembranes}, {"transition", Model::Transition},
      {"probabilistic", Model::Probabilistic},       {"tissue_division", Model::TissueDivision},
      {"tissue_psystems", Model::TissueDivision},    {"tissue_separation", Model::TissueSeparation}};
  const auto found = models.find(lowerCase(name));
  return found == models.end() ? std::nullopt : std::optional(found->second);
}

class FileParser {
 public:
  explicit FileParser(SourceLoader load) : load_(std::move(load)) {}

  Program programOf(const std::string& fileName) {
    try {
      read(fileName, load_(fileName));
      if (!program_.modules.contains("main"))
        program_.end.refuse("the program has no module main. Add def main() { ... }.");
    } catch (const InputError& error) {
      if (program_.doubts.empty()) throw;
      throw withDoubt(error, program_.doubts.front());
    }
    return std::move(program_);
  }

 private:
  void read(const std::string& fileName, const std::string& source) {
    std::vector<Token> tokens = tokensOf(source, fileName, program_.doubts);
    quoteAngledIncludes(tokens);
    // The model decides how rules are read, also in files that are included before it is named.
    for (std::size_t i = 0; !hasModel_ && i + 2 < tokens.size(); ++i) {
      hasModel_ = tokens[i].text == "@model" || tokens[i].text == "@variant";
      if (hasModel_) program_.model = modelNamed(tokens[i + 2].text).value_or(Model::ActiveMembranes);
    }
    program_.isVersion5 = program_.isVersion5 || std::ranges::any_of(tokens, namesAModel);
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

  void readModel(Cursor& in) const {
    in.expect("<", "and the name of the model");
    const Position at = in.peek().at;
    const std::string model = in.name("the name of a model");
    if (!modelNamed(model))
      at.refuse(
          fmt::format("the model '{}' is not supported. Rotorlab runs membrane_division, transition, "
                      "probabilistic, tissue_division and tissue_separation.",
                      model));
    if (modelNamed(model) != program_.model) at.refuse("the program has already named another model.");
    in.expect(">", "after the model");
  }

  void readInclude(Cursor& in) {
    constexpr std::size_t mostFiles = 100;
    if (in.peek().sort != Token::Sort::Quoted) in.refuse("a file's name in double quotes");
    const Token token = in.take();
    if (namesAModel(token)) return;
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
    module.body = parseStatementsUntilBrace(in, program_.model);
    if (!program_.modules.emplace(lowerCase(name), std::move(module)).second)
      at.refuse(fmt::format("the module '{}' is defined twice.", name));
  }

  void readGlobal(Cursor& in) {
    if (in.sees("!"))
      in.peek().at.refuse(
          "this defines a model for P-Lingua 5, which is not supported. Rotorlab has its models built in; "
          "open a file that uses one.");
    if (!in.seesName()) in.refuse("def, @model, @include or a global variable");
    program_.globals.push_back(parseStatement(in, program_.model));
    if (program_.globals.back().form != Statement::Form::Let)
      program_.globals.back().at.refuse(
          "only variables can be set outside a module. Move this into def main() { ... }.");
  }

  SourceLoader load_;
  Program program_;
  bool hasModel_ = false;
  std::vector<std::string> open_;
  std::vector<std::string> seen_;
};

}  // namespace

InputError withDoubt(const InputError& error, const Doubt& doubt) {
  return {doubt.at.text(), fmt::format("{} That may be the cause of this: {}", doubt.text, error.what())};
}

Program parseProgram(const std::string& fileName, const SourceLoader& load) {
  return FileParser(load).programOf(fileName);
}

}  // namespace rotorlab::psystem
