#include <cstdint>
#include <cstdlib>

#include "core/cardiac/cell/compiler/cell_program.h"
#include "core/cardiac/cell/compiler/kernel_writer.h"
#include "core/cardiac/cell/formats/cellml_reader.h"
#include "core/psystem/formula.h"
#include "core/psystem/plingua/plingua_syntax.h"
#include "core/simulation/scenario.h"
#include "core/support/files.h"
#include "core/support/platform.h"
#include "tests/fuzz/meshes.h"

namespace rotorlab {

namespace {

void compileForTissue(const CellModel& model) {
  CellKernel(compileCell(model, Scheme::RushLarsen, Surroundings::Tissue), false).source();
}

/// What is saved must open again, and be saved the same.
void saveAndOpen(const Scenario& scenario) {
  const std::string saved = formatScenario(scenario);
  try {
    if (formatScenario(parseScenario(decodeText(saved), "saved.toml")) != saved) std::abort();
  } catch (const InputError& error) {
    throw std::logic_error(error.what());
  }
}

/// A file that includes another gets itself.
void readAs(const std::string& reader, const std::string& text) {
  const auto load = [&](const std::string& /*name*/) { return std::cref(text); };
  if (reader == "mmt") compileForTissue(parseMmt(text, "a.mmt"));
  if (reader == "cellml") compileForTissue(buildCellModel(readCellml("a.cellml", load), "a.cellml"));
  if (reader == "pli") psystem::expand(psystem::parseProgram("a.pli", load));
  if (reader == "toml") saveAndOpen(parseScenario(text, "a.toml"));
  if (reader != "cnf") return;
  const psystem::Formula formula = psystem::parseDimacs(text, "a.cnf");
  psystem::requireRoomFor(formula, 1e7, "a.cnf");
  psystem::systemFor(formula);
}

}  // namespace

}  // namespace rotorlab

// ROTORLAB_READER names the reader. It may refuse its input, and do nothing worse.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  static const std::string reader = rotorlab::environmentVariable("ROTORLAB_READER").value_or("toml");
  try {
    const std::string content(reinterpret_cast<const char*>(bytes), size);
    if (!rotorlab::readMeshPartAs(reader, content)) rotorlab::readAs(reader, rotorlab::decodeText(content));
  } catch (const rotorlab::InputError&) {  // NOLINT(bugprone-empty-catch)
  }
  return 0;
}
