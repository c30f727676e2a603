#include <gmock/gmock.h>
#include <link.h>
#include <unistd.h>

#include "core/support/files.h"
#include "lib/catalog/scenarios.h"
#include "lib/experiment/run_setup.h"
#include "lib/results/field_series.h"
#include "lib/results/run_to_folder.h"
#include "lib/results/session_files.h"
#include "lib/sweep/run_sweep.h"

namespace rotorlab {

namespace {

// This program links lib and nothing of app, as a script's module would. It uses the host solver, since an
// OpenCL driver may load any library that it likes.

class Headless : public testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove_all(folder); }

  static Scenario smallSheet() {
    Scenario scenario = loadScenario("resting-sheet");
    changeScenario(scenario, {{"tissue.width", {10.0}}, {"tissue.height", {10.0}}});
    scenario.until = 4;
    return scenario;
  }

  const std::filesystem::path folder =
      std::filesystem::temp_directory_path() / ("rotorlab-headless-" + std::to_string(getpid()));
};

TEST_F(Headless, ASessionIsStimulatedSavedAndResumed) {
  Session session(prepareToRun(smallSheet()), nullptr);
  const std::size_t potential = fieldsNamed("Vm", session.run().experiment().description()).at(0);
  const auto highest = [&] { return std::ranges::max(fieldOf(session.run(), potential).values->values()); };
  session.advanceBy(1);
  EXPECT_LT(highest(), -70);
  session.act("stimulate", {{"x", {2.0}}, {"y", {2.0}}});
  session.set({{"tissue.anisotropy", {2.0}}});
  session.advanceBy(4);
  EXPECT_GT(highest(), -20);
  EXPECT_EQ(session.original().samples().lastTime(), 5);

  EXPECT_THAT(saveResults(session, folder / "results"),
              testing::IsSupersetOf({"series.csv", "summary.json", "fields.pvd"}));
  saveScenario(session.recording(), folder / "saved.toml");
  saveCheckpoint(session, folder / "saved.h5");
  session.advanceBy(3);
  for (const char* name : {"saved.toml", "saved.h5"}) {
    Scenario scenario = loadScenario(folder / name);
    scenario.until = 8;
    runToFolder(prepareToRun(scenario), nullptr, {.folder = folder / "again"});
    EXPECT_EQ(Json::parse(readFile(folder / "again/summary.json"))["state_checksum"],
              summaryJson(session)["state_checksum"])
        << name;
  }
}

TEST_F(Headless, ASweepWritesItsTable) {
  const Sweep sweep(smallSheet(), {parseVariation("tissue.anisotropy=1,2")}, {"max:Vm_centre_mV"}, folder);
  const SweepOutcome outcome = runSweep(sweep, {}, Ranks());
  EXPECT_EQ(outcome.rows.size(), 2);
  EXPECT_EQ(outcome.failures, 0);
  EXPECT_THAT(readFile(folder / "sweep.csv"), testing::StartsWith("tissue.anisotropy,max:Vm_centre_mV"));
}

TEST_F(Headless, NoQtOrOpenGlLibraryIsLoaded) {
  std::vector<std::string> loaded;
  dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t /*size*/, void* names) {
        static_cast<std::vector<std::string>*>(names)->emplace_back(library->dlpi_name);
        return 0;
      },
      &loaded);
  EXPECT_THAT(loaded, testing::Contains(testing::HasSubstr("libhdf5")));
  EXPECT_THAT(loaded, testing::Each(
                          testing::Not(testing::ContainsRegex("/lib(Qt|GL|EGL|OpenGL|vtkRenderingOpenGL)"))));
}

}  // namespace

}  // namespace rotorlab
