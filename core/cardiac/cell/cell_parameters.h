#pragma once

#include <string>
#include <vector>

#include "core/cardiac/cell/compiler/cell_program.h"
#include "core/simulation/outputs.h"
#include "core/simulation/scenario.h"

// The parameters that `rotorlab cell` and tissue have in common. With a `prefix` such as "border.", they are
// those of a region, and inherit the values already declared without it.
namespace rotorlab {

std::vector<std::string> builtInCellModels();

/// "border" for "border.", and "apex" for "region.apex.".
std::string regionNameOf(const std::string& prefix);

/// Whether a region has the same value of a key as the tissue round it, or neither has that key.
bool hasSameChoice(const Parameters& declared, const std::string& prefix, const std::string& key);

/// Declares cell.model and reads that model. If it has named sets of constants, this declares
/// cell.set too, and the chosen set gives the constants their values.
CellModel declareCellEquations(ParameterReader& reader, Scenario& scenario, const std::string& prefix = {});
/// Finds what fixed steps need to know of a model from a file.
void surveyIfImported(CellModel& model);
/// Does both.
CellModel declareCellModel(ParameterReader& reader, Scenario& scenario, const std::string& prefix = {});

/// Declares a live parameter for each constant that the program uses, and the pre-pacing, which it carries
/// out.
void declareCellConstants(ParameterReader& reader, CellModel& model, const CellProgram& program,
                          const std::string& prefix = {});

Scheme declareScheme(ParameterReader& reader);
Scheme schemeOf(const Parameters& parameters);

std::vector<double> constantsOf(const CellModel& model, const Parameters& parameters,
                                const std::string& prefix = {});

/// Of the files that hold a model.
std::vector<std::string> cellModelExtensions();

/// The text to edit of a built-in model or of one in the scenario's files, as a .mmt file.
std::string sourceOfCellModel(const std::string& name, Scenario scenario);

/// Lets the window edit the equations of cell.model.
SourceOutput sourceOfCells(const std::string& modelName, const Scenario& scenario);

}  // namespace rotorlab
