#include "lib/formats/checkpoint.h"

#include <cmath>

#include "core/support/files.h"
#include "core/support/platform.h"
#include "lib/formats/checkpoint_file.h"
#include "tests/support/fixtures.h"

namespace rotorlab {
namespace {

class Checkpoint : public testing::Test {
 protected:
  static CheckpointFile sampleContent() {
    CheckpointFile content{.texts = {{"scenario", "Größe\n"}, {"device", ""}}};
    content.snapshot.put("state/V", std::vector{0.1, 0.2, 0.3, 0.4, 0.5, 0.6},
                         {.unit = "µM", .shape = {3, 2}});
    content.snapshot.put("probes", std::vector<std::int32_t>{-1, 2, 3, 4}, {.columns = {"x_mm", "y_mm"}});
    content.snapshot.put("none", std::vector<float>(), {.columns = {"x_mm", "y_mm"}});
    content.run.put("tick", std::vector<Tick>{7});
    return content;
  }

  CheckpointFile reread() const { return readCheckpointFile(file).value_or(CheckpointFile()); }

  static Experiment smallSheet(const std::string& changes = {}) {
    return experimentOf("resting-sheet", "tissue.width=4 tissue.height=4 " + changes,
                        {eventAt(1, "set", "tissue.diffusion=0.05"), eventAt(1, "stimulate", "x=1 y=1")});
  }

  void saveAfter(const Experiment& experiment, Tick ticks) const {
    const auto run = startRun(experiment, nullptr);
    run->advanceTo(ticks);
    writeCheckpoint(file, *run, experiment.resolved(), run->takeSamples());
  }

  std::unique_ptr<rotorlab::Run> resumed(Experiment experiment) {
    experiment.scenario.checkpoint = file;
    auto run = startRun(experiment, nullptr);
    samples = tableOf(experiment.description().columns,
                      resume(*run, kindOf(experiment.scenario), nameOf(testDevice())));
    return run;
  }

  TemporaryFolder folder;
  std::string file = folder / "checkpoint.h5";
  Table samples;
};

TEST_F(Checkpoint, DatasetsKeepTheirTypesShapesUnitsAndColumns) {
  writeCheckpointFile(file, sampleContent());
  const CheckpointFile back = reread();
  EXPECT_EQ(back.texts, sampleContent().texts);
  EXPECT_EQ(back.run.get<Tick>("tick"), std::vector<Tick>{7});
  const auto& arrays = back.snapshot.arrays();
  EXPECT_EQ(arrays.at("state/V").layout.shape, (std::vector<std::size_t>{3, 2}));
  EXPECT_EQ(arrays.at("state/V").layout.unit, "µM");
  EXPECT_EQ(back.snapshot.get<double>("state/V").at(5), 0.6);
  EXPECT_EQ(arrays.at("probes").layout.columns, (std::vector<std::string>{"x_mm", "y_mm"}));
  EXPECT_EQ(std::get<std::vector<std::int32_t>>(arrays.at("probes").values), (std::vector{-1, 2, 3, 4}));
  EXPECT_EQ(arrays.at("none").layout.shape, (std::vector<std::size_t>{0, 2}));
}

TEST_F(Checkpoint, AnyChangedByteOrMissingEndIsRefused) {
  writeCheckpointFile(file, sampleContent());
  const std::string whole = readFile(file);
  const auto refusalOfBytes = [&](const std::string& bytes) {
    writeFile(file, bytes);
    return refusalOf([&] { readCheckpointFile(file); });
  };
  for (std::size_t at = 0; at < whole.size(); at += 13) {
    std::string bytes = whole;
    bytes[at] = static_cast<char>(~bytes[at]);
    ASSERT_THAT(refusalOfBytes(bytes), AllOf(HasSubstr(file), HasSubstr("damaged"))) << at;
  }
  EXPECT_THAT(refusalOfBytes(whole.substr(0, whole.size() - 1)), HasSubstr("damaged"));
}

TEST_F(Checkpoint, ALargeOneIsSealedToItsEnd) {
  CheckpointFile content;
  content.snapshot.put("state/V", std::vector<float>(700'000, 1));
  writeCheckpointFile(file, content);
  EXPECT_EQ(reread().snapshot.stateChecksum(), content.snapshot.stateChecksum());
  std::string bytes = readFile(file);
  bytes.back() = '\xEE';
  writeFile(file, bytes);
  EXPECT_THAT(refusalOf([&] { reread(); }), HasSubstr("damaged"));
}

TEST_F(Checkpoint, TheSealOfFormatOneIsChecked) {
  std::string bytes = readFile("tests/data/checkpoint-1.h5");
  bytes[bytes.find("tissue.dx")] = 'T';
  writeFile(file, bytes);
  EXPECT_THAT(refusalOf([&] { readCheckpointFile(file); }), HasSubstr("checksum is wrong"));
}

TEST_F(Checkpoint, RestoresLiveValuesAndLeavesDefaultsUnchosen) {
  saveAfter(smallSheet(), 3);
  const auto run = resumed(prepare(loadScenario(file)));
  EXPECT_EQ(run->tick(), 3);
  EXPECT_EQ(run->parameters().number("tissue.diffusion"), 0.05);
  EXPECT_TRUE(run->parameters().isChosen("tissue.diffusion"));
  EXPECT_FALSE(run->parameters().isChosen("tissue.anisotropy"));
}

TEST_F(Checkpoint, ResumesInAProgramThatHasMoreParametersAndColumns) {
  saveAfter(smallSheet(), 3);
  CheckpointFile older = reread();
  Scenario scenario = parseScenario(older.texts.at("scenario"), file);
  scenario.asSaved.derived.erase("tissue.anisotropy");
  older.texts["scenario"] = formatScenario(scenario);
  std::string& columns = older.texts.at("columns");
  columns.replace(columns.find("Vm_centre_mV"), 2, "no");
  writeCheckpointFile(file, older);

  EXPECT_EQ(resumed(smallSheet())->tick(), 3);
  EXPECT_EQ(samples.at("time_ms"), (std::vector<double>{0, 1, 2, 3}));
  EXPECT_TRUE(std::isnan(samples.at("Vm_centre_mV").at(3)));
  EXPECT_THAT(refusalOf([&] { resumed(smallSheet("tissue.anisotropy=2")); }),
              HasSubstr("tissue.anisotropy = 1"));
}

TEST(TrialReading, TellsACrashFromARefusal) {
  EXPECT_TRUE(programCrashes({"/bin/sh", "-c", "ulimit -c 0; kill -SEGV $$"}));
  EXPECT_FALSE(programCrashes({"/bin/sh", "-c", "exit 1"}));
  EXPECT_TRUE(std::filesystem::exists(programFolder() / "rotorlab-check-file"));
}

}  // namespace
}  // namespace rotorlab
