#include <fmt/format.h>
#include <algorithm>

#include "core/cardiac/cell/cell_parameters.h"
#include "core/cardiac/cell/cell_type.h"
#include "core/support/files.h"
#include "lib/catalog/scenarios.h"
#include "lib/catalog/simulations.h"
#include "tests/support/beats.h"
#include "tests/support/fixtures.h"

namespace rotorlab {
namespace {

struct Published {
  const char* file;
  double apd90 = 0;  ///< From CVODES; 0 if there is no reference.
  double peak = 0;
};

class PublishedModel : public testing::TestWithParam<Published> {
 protected:
  void SetUp() override {
    if (corpus().empty()) GTEST_SKIP() << "ROTORLAB_CORPUS is not set.";
  }
  static std::string path() { return corpus() / "cellmodels" / GetParam().file; }
};

std::vector<double> pacedTraceOf(const std::string& name, Scenario scenario = {}) {
  ParameterReader reader({{"cell.model", {name}}});
  const CellModel model = declareCellModel(reader, scenario);
  return tableOf({{"time"}, {"V"}}, paceCell(model, model.defaultConstants(), Scheme::RushLarsen, 800, 0.005))
      .at("V");
}

TEST_P(PublishedModel, BeatsOnItsOwnAndConductsInTissue) {
  const FirstBeat beat = firstBeatOf(pacedTraceOf(path()));
  EXPECT_GT(beat.peak, 0);
  EXPECT_THAT(beat.apd90, AllOf(testing::Gt(50), testing::Lt(600)));
  if (GetParam().apd90 > 0) {
    EXPECT_NEAR(beat.apd90, GetParam().apd90, 0.01 * GetParam().apd90);
    EXPECT_NEAR(beat.peak, GetParam().peak, 3);
  }

  Scenario scenario = loadScenario(path());
  changeScenario(scenario,
                 settingsFrom("tissue.width=16 tissue.height=0.5 tissue.dx=0.25 tissue.start=rest"));
  scenario.events = {eventAt(15, "stimulate-box", "right=0.15")};
  const Table samples = samplesUntil(*startRun(prepare(scenario), testDevice()), 90);
  const std::vector<double>& centre = samples.at("Vm_centre_mV");
  EXPECT_LT(*std::max_element(centre.begin(), centre.begin() + 18), -60) << "Its own pacing is off.";
  EXPECT_GT(std::ranges::max(centre), -10);
}

// Those without a unit are scaled as -80 + 100 u, or by their own Vm.
INSTANTIATE_TEST_SUITE_P(
    Cells, PublishedModel,
    testing::Values(Published{"cellml1/beeler_reuter_model_1977.cellml", 288.19, 32.33},
                    Published{"cellml1/courtemanche_ramirez_nattel_1998.cellml", 306.94, 24.49},
                    Published{"cellml1/ten_tusscher_model_2006_epi.cellml", 299.54, 38.26},
                    Published{"cellml1/luo_rudy_1991.cellml", 342.20, 47.06},
                    Published{"cellml1/ohara_rudy_2011_endo.cellml", 303.83, 44.56},
                    Published{"cellml1/bueno_2007_epi.cellml", 272.20, 66.4},
                    Published{"cellml2/Ohara_Rudy_2011.cellml"}, Published{"cellml2/noble_model_1962.cellml"},
                    Published{"cellml2/lr-1991-exported-2.cellml"},
                    Published{"mmt/beeler-1977.mmt", 290.66, 32.71},
                    Published{"mmt/courtemanche-1998.mmt", 242.90, 22.60},
                    Published{"mmt/tentusscher-2006.mmt", 295.91, 36.25},
                    Published{"mmt/luo-rudy-1991.mmt", 384.36, 45.51},
                    Published{"mmt/ohara-2011.mmt", 266.68, 37.92},
                    Published{"authored/drouhard-roberge-1987.mmt", 76.88, 38.82},
                    Published{"authored/fenton-karma-1998.mmt", 267.19, 34.1},
                    Published{"authored/fenton-karma-1998-v1.1.cellml", 267.19, 34.1},
                    Published{"authored/fenton-karma-1998-v2.0.cellml", 267.19, 34.1},
                    Published{"authored/mitchell-schaeffer-2003.mmt", 285.26, 14.5},
                    Published{"authored/mitchell-schaeffer-2003-v2.0.cellml", 285.26, 14.5},
                    Published{"authored/aliev-panfilov-1996.mmt", 339.55, 19.8},
                    Published{"authored/aliev-panfilov-1996-v2.0.cellml", 339.55, 19.8}),
    [](const auto& named) {
      std::string name = named.param.file;
      std::erase_if(name, [](unsigned char letter) { return std::isalnum(letter) == 0; });
      return name;
    });

TEST(ImportedModels, TurnFiveTimesAsSpiralsWithNoTuning) {
  if (corpus().empty()) GTEST_SKIP() << "ROTORLAB_CORPUS is not set.";
  for (const char* file :
       {"cellml1/beeler_reuter_model_1977.cellml", "authored/mitchell-schaeffer-2003-v2.0.cellml",
        "authored/aliev-panfilov-1996-v2.0.cellml"}) {
    const auto run = startRun(prepare(loadScenario(corpus() / "cellmodels" / file)), testDevice());
    double turns = 0;
    while (turns < 5 && run->time() < 3500) {
      run->advanceTo(run->tick() + 100);
      const DataTable paths = tablesOf(*run).at(1);
      turns = std::ranges::max(tableOf(paths.columns, paths.rows).at("turns"));
    }
    EXPECT_GE(turns, 5) << file;
  }
}

TEST(ImportedModels, TheEditorsTextOfACellmlFileIsTheSameModel) {
  if (corpus().empty()) GTEST_SKIP() << "ROTORLAB_CORPUS is not set.";
  const std::string file = corpus() / "cellmodels/cellml1/luo_rudy_1991.cellml";
  EXPECT_EQ(pacedTraceOf("mine.mmt", {.files = {{"mine.mmt", sourceOfCellModel(file, {})}}}),
            pacedTraceOf(file));
}

}  // namespace
}  // namespace rotorlab
