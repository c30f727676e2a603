#include "core/support/files.h"
#include "tests/support/fixtures.h"
#include "tests/support/program.h"

namespace rotorlab {
namespace {

class ChangedInput : public testing::Test {
 protected:
  void copyIn(const std::string& name, const std::string& as) const {
    writeFile(scratch / as, readFile("tests/data/faults/" + name));
  }
  void editModel(const std::string& name) const {
    std::string text = readFile(scratch / name);
    writeFile(scratch / name, text.replace(text.find("-h / tau_close"), 2, "-3 * h"));
  }
  Outcome command(const std::string& name, const std::string& scenario, const std::string& words) const {
    std::vector<std::string> all = split(words, ' ');
    all.insert(all.begin(), {name, scratch / scenario, "--out", scratch / "o"});
    return runRotorlab(all);
  }
  void expectRefusal(const std::string& scenario, const std::string& words, const std::string& cause) const {
    const std::string before = readFile(scratch / "o/summary.json");
    const Outcome outcome = command("run", scenario, words);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr(cause));
    EXPECT_EQ(readFile(scratch / "o/summary.json"), before);
  }

  TemporaryFolder scratch;
};

TEST_F(ChangedInput, AnEditedModelIsNotResumedButAMovedOneIs) {
  for (const std::string folder : {"", "moved/"}) {
    copyIn("m.toml", folder + "m.toml");
    copyIn("m.mmt", folder + "m.mmt");
  }
  ASSERT_EQ(command("run", "m.toml", "--until 5 --checkpoint-every 5").status, 0);
  editModel("m.mmt");
  expectRefusal("m.toml", "--resume", "another version of the file m.mmt");
  expectRefusal("moved/m.toml", "--resume --until 4", "past the end");
  const Outcome moved = command("run", "m.toml", "--resume --until 8 --set cell.model=moved/m.mmt");
  EXPECT_EQ(moved.status, 0) << moved.err;
}

TEST_F(ChangedInput, AnotherShapeUnderTheSameNameIsNotResumed) {
  copyIn("box.stl", "shape.stl");
  ASSERT_EQ(command("run", "shape.stl", "--until 2 --checkpoint-every 2 --set tissue.dx=1").status, 0);
  EXPECT_EQ(command("run", "shape.stl", "--until 3 --resume --set tissue.dx=1").status, 0);
  copyIn("other.stl", "shape.stl");
  expectRefusal("shape.stl", "--until 3 --resume --set tissue.dx=1",
                "other content in the file that tissue.shape names");
}

TEST_F(ChangedInput, ResumingOnAnotherDeviceIsSaid) {
  copyIn("sheet.toml", "sheet.toml");
  ASSERT_EQ(command("run", "sheet.toml", "--until 2 --checkpoint-every 2").status, 0);
  EXPECT_THAT(command("run", "sheet.toml", "--until 3 --resume --device host").err,
              HasSubstr("on another device"));
}

TEST_F(ChangedInput, ASweepRunsAgainWhatHasChangedAndNothingElse) {
  copyIn("m.toml", "m.toml");
  for (const char* name : {"m.mmt", "a.mmt", "b.mmt", "c.mmt"}) copyIn("m.mmt", name);
  const std::string words = "--vary cell.model=a.mmt,b.mmt,c.mmt --measure Vm_centre_mV --until 60";
  ASSERT_EQ(command("sweep", "m.toml", words).status, 0);
  editModel("b.mmt");
  EXPECT_THAT(command("sweep", "m.toml", words).err, HasSubstr("2 of 3 runs were finished before"));
  const std::vector<std::string> lines = split(readFile(scratch / "o/sweep.csv"), '\n');
  EXPECT_EQ(split(lines[1], ',')[1], split(lines[3], ',')[1]);
  EXPECT_NE(split(lines[1], ',')[1], split(lines[2], ',')[1]);
  EXPECT_THAT(command("sweep", "m.toml", words + " --device host").err,
              testing::Not(HasSubstr("finished before")));
  EXPECT_EQ(summaryEntry(scratch / "o", "completed"), "true");
}

}  // namespace
}  // namespace rotorlab
