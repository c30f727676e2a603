#include <nlohmann/json.hpp>

#include "core/support/files.h"
#include "gpu/runtime/driver_advice.h"
#include "tests/support/fixtures.h"
#include "tests/support/program.h"

namespace rotorlab {
namespace {

/// PoCL alone, with these devices.
Environment poclWith(const TemporaryFolder& folder, const std::string& devices) {
  makeFolder(folder / "drivers");
  writeFile(folder / "drivers/pocl.icd", "libpocl.so.2\n");
  return {{"OCL_ICD_VENDORS", folder / "drivers"}, {"POCL_DEVICES", devices}};
}

TEST(Devices, ASplitRunEqualsOneOnASingleDeviceBitForBit) {
  const TemporaryFolder folder;
  const auto checksumOn = [&](const std::string& scenario, const std::string& devices,
                              const std::string& share) {
    const Outcome outcome = runRotorlab({"run", scenario, "--until", "20", "--device", devices, "--set",
                                         "solver.first_share=" + share, "--out", folder / "a"},
                                        poclWith(folder, "pthread pthread pthread"));
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(summaryEntry(folder / "a", "method").find("devices") != std::string::npos, devices != "0");
    return summaryEntry(folder / "a", "state_checksum") + readFile(folder / "a/series.csv");
  };
  for (const char* scenario : {"wuelfers-a", "scar-reentry", "atrial-fibrillation"}) {
    const std::string alone = checksumOn(scenario, "0", "0");
    EXPECT_EQ(checksumOn(scenario, "0,1", "0"), alone) << scenario;
    EXPECT_EQ(checksumOn(scenario, "all", "0.9"), alone) << "Parts thinner than their halo, in " << scenario;
  }
}

TEST(Devices, ASheetSplitsWithItsTipsAndItsPeriodicEdges) {
  const TemporaryFolder folder;
  for (const std::string periodic : {"none", "xy"}) {
    // One device would step a plain sheet in tiles, which round differently.
    const auto resultsOn = [&](const std::string& devices, const std::string& form) {
      const Outcome outcome =
          runRotorlab({"run", "spiral", "--until", "60", "--device", devices, "--set", "tissue.width=42",
                       "--set", "tissue.height=42", "--set", "tissue.periodic=" + periodic, "--set",
                       "solver.diffusion=" + form, "--out", folder / "a"},
                      poclWith(folder, "pthread pthread pthread"));
      EXPECT_EQ(outcome.status, 0) << outcome.err;
      EXPECT_EQ(summaryEntry(folder / "a", "method").find("devices") != std::string::npos, devices != "0");
      return readFile(folder / "a/tips.csv") + readFile(folder / "a/series.csv");
    };
    EXPECT_EQ(resultsOn("0,1", "sparse"), resultsOn("0", "sparse")) << periodic;
    EXPECT_EQ(resultsOn("0,1", "auto"), resultsOn("all", "auto")) << periodic;
  }
}

TEST(Devices, AGridThatWillNotFitIsRefusedWithARemedy) {
  const TemporaryFolder folder;
  Environment small = poclWith(folder, "pthread");
  small["POCL_MEMORY_LIMIT"] = "1";
  const Outcome outcome =
      runRotorlab({"run", "wuelfers-e", "--precision", "double", "--out", folder / "a"}, small);
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("2203201 nodes need"), HasSubstr("Raise tissue.dx"),
                                 HasSubstr("single precision")));
}

/// Two devices, of which the first poses as another kind. See tests/faults/faults.cpp.
Environment claiming(const TemporaryFolder& folder, const std::string& kind,
                     const std::string& devices = "pthread pthread") {
  Environment environment = poclWith(folder, devices);
  environment.insert({{"LD_PRELOAD", builtFile("libfaults.so")}, {"ROTORLAB_CLAIM", kind}});
  return environment;
}

std::vector<std::string> tinySheet(const std::string& command, const std::string& out,
                                   const std::vector<std::string>& more = {}) {
  std::vector<std::string> words = {command,           "resting-sheet", "--set", "tissue.width=8", "--set",
                                    "tissue.height=8", "--until",       "2",     "--out",          out};
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

TEST(Devices, OneThatDoesNotWorkIsPassedOverWithANote) {
  const TemporaryFolder folder;
  for (const auto& [kind, cause] : {std::pair{"old-gpu", "has only OpenCL 1.1"},
                                    {"accelerator", "is an accelerator"},
                                    {"refusing-gpu", "failed a trial kernel"},
                                    {"crashing-gpu", "failed a trial kernel"}}) {
    const Outcome outcome = runRotorlab(tinySheet("run", folder / kind), claiming(folder, kind));
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.err, AllOf(HasSubstr(kind), HasSubstr(cause), HasSubstr("is used instead")));
    EXPECT_THAT(summaryEntry(folder / kind, "device"), testing::Not(testing::AnyOf(kind, "host")));
  }
  const Environment old = claiming(folder, "old-gpu");
  for (const char* request : {"0", "gpu"}) {
    const Outcome outcome = runRotorlab(tinySheet("run", folder / "a", {"--device", request}), old);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr("has only OpenCL 1.1"));
  }
  const Outcome sweep =
      runRotorlab(tinySheet("sweep", folder / "sweep",
                            {"--vary", "tissue.diffusion=0.1,0.12", "--measure", "max:Vm_centre_mV"}),
                  old);
  EXPECT_EQ(sweep.status, 0) << sweep.err;
}

TEST(Devices, TheHostSolverIsTheLastResort) {
  const TemporaryFolder folder;
  const Environment alone = claiming(folder, "old-gpu", "pthread");
  const Outcome outcome = runRotorlab(tinySheet("run", folder / "a"), alone);
  EXPECT_EQ(summaryEntry(folder / "a", "device"), "host");
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("OpenCL 1.1"), HasSubstr("host solver is used instead")));
  EXPECT_THAT(runRotorlab({"devices"}, alone).out, HasSubstr("It cannot be used"));
}

TEST(Devices, AGpuThatPassesItsTrialIsTheDefaultAndIsNotTriedAgain) {
  const TemporaryFolder folder;
  Environment environment = claiming(folder, "sound-gpu");
  environment["XDG_CACHE_HOME"] = folder / "cache";
  EXPECT_THAT(runRotorlab({"devices"}, environment).out, HasSubstr("sound-gpu (gpu, the default)"));
  environment["ROTORLAB_FAULT"] = "kill";  // At the first launch of a kernel.
  EXPECT_THAT(runRotorlab({"devices"}, environment).out, HasSubstr("sound-gpu (gpu, the default)"));
  std::filesystem::remove_all(folder / "cache/rotorlab/devices");
  EXPECT_THAT(runRotorlab({"devices"}, environment).out, HasSubstr("failed a trial kernel"));
}

TEST(Devices, AGpuWithoutDoublesOffersTheCpu) {
  const TemporaryFolder folder;
  const Outcome outcome =
      runRotorlab(tinySheet("run", folder / "a", {"--precision", "double"}), claiming(folder, "sound-gpu"));
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err,
              AllOf(HasSubstr("no double precision"), HasSubstr("The CPU"), HasSubstr("--device 1")));
}

TEST(Devices, ASheetThatWillNotFitIsRefusedWithTheSizes) {
  const TemporaryFolder folder;
  Environment small = poclWith(folder, "pthread");
  small["POCL_MEMORY_LIMIT"] = "1";
  const Outcome outcome =
      runRotorlab({"run", "resting-sheet", "--set", "cell.model=ten-tusscher", "--set", "tissue.width=300",
                   "--set", "tissue.height=300", "--set", "tissue.dx=0.2", "--set", "solver.steps=fixed",
                   "--precision", "double", "--out", folder / "a"},
                  small);
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("has 1.00 GiB"), HasSubstr("1500 x 1500 nodes")));
}

TEST(Devices, SharingIsAskedOnlyOfDriversThatSurviveIt) {
  GlContext gl{.renderer = "NVIDIA H100 80GB HBM3/PCIe/SSE2"};
  const DeviceInfo nvidia{.name = "NVIDIA H100 80GB HBM3", .platform = "NVIDIA CUDA", .isGpu = true};
  const DeviceInfo intel{.platform = "Intel(R) OpenCL Graphics", .isGpu = true, .advertisesSharing = true};
  EXPECT_TRUE(mayShareWith(nvidia, gl)) << "It shares without advertising it.";
  gl.hasEglFunction = [](const char* /*name*/) { return true; };
  EXPECT_FALSE(mayShareWith(intel, gl));
  gl.renderer = "Mesa Intel(R) Xe Graphics (TGL GT2)";
  EXPECT_TRUE(mayShareWith(intel, gl));
  EXPECT_FALSE(mayShareWith(nvidia, gl));
  gl.hasEglFunction = [](const char* name) {
    return std::string_view(name) != "eglGLInteropFlushObjectsMESA";
  };
  EXPECT_FALSE(mayShareWith(intel, gl));
  gl.renderer = "llvmpipe (LLVM 15.0.6, 256 bits)";
  EXPECT_FALSE(mayShareWith({.name = gl.renderer, .platform = "rusticl", .isGpu = true}, gl));
}

TEST(Devices, NoSharingKeepsOpenGlFromTheDriver) {
  const TemporaryFolder folder;
  // The run is refused once the device is open, which spares the compiler.
  const auto image = [&](const std::string& kind, std::vector<std::string> more) {
    more.insert(more.end(), {"--device", "0", "--precision", "double"});
    const Outcome outcome = runRotorlab(tinySheet("image", folder / "a.png", more), claiming(folder, kind));
    EXPECT_THAT(outcome.err, HasSubstr("no double precision")) << kind;
    return outcome.err;
  };
  EXPECT_THAT(image("nvidia-sharing-gpu", {}), HasSubstr("asked to share"));
  EXPECT_THAT(image("nvidia-sharing-gpu", {"--no-sharing"}), testing::Not(HasSubstr("asked to share")));
  image("intel-sharing-gpu", {});
}

TEST(Devices, GraphicsWithoutADriverGetAdviceByTheirMaker) {
  const TemporaryFolder folder;
  writeFile(folder / "drm/card0/device/vendor", "0x1002\n");
  writeFile(folder / "drm/card1/device/vendor", "0x8086\n");
  const DeviceInfo clover{.name = "AMD Radeon RX 580", .platform = "Clover", .isGpu = true, .flaw = "is old"};
  EXPECT_THAT(adviceOnGraphicsDrivers({clover}, folder / "drm"),
              AllOf(HasSubstr("mesa-opencl-icd"), HasSubstr("RUSTICL_ENABLE=radeonsi"),
                    HasSubstr("intel-opencl-icd"), HasSubstr("RUSTICL_ENABLE=iris")));
  EXPECT_EQ(adviceOnGraphicsDrivers({{.name = "AMD Radeon RX 580", .platform = "rusticl", .isGpu = true},
                                     {.name = "Intel(R) Iris(R) Xe Graphics", .isGpu = true}},
                                    folder / "drm"),
            "");
}

/// The smallest program that PoCL compiles is the trial.
TEST(Devices, PoclsOwnCacheMayBeDamagedOrUnwritable) {
  const TemporaryFolder folder;
  Environment environment = poclWith(folder, "pthread");
  environment["XDG_CACHE_HOME"] = folder / "cache";
  const auto compile = [&] { return runProgram(builtFile("rotorlab-check-device"), {"0"}, environment); };
  const auto cachedFiles = [&] {
    std::map<std::filesystem::path, std::filesystem::file_time_type> files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder / "cache/pocl")) {
      if (extensionOf(entry) == ".so" || extensionOf(entry) == ".bc") files[entry] = entry.last_write_time();
    }
    return files;
  };
  ASSERT_EQ(compile().status, 0);
  const auto sound = cachedFiles();
  ASSERT_GE(sound.size(), 2);
  std::filesystem::remove(folder / "cache/pocl/kcache/checked-by-rotorlab");
  runRotorlab({"devices"}, environment);
  EXPECT_EQ(cachedFiles(), sound) << "Sound files stay.";
  for (const bool isCutShort : {true, false}) {
    for (const auto& entry : cachedFiles())
      writeFile(entry.first, isCutShort ? readFile(entry.first).substr(0, 1000) : "damaged");
    const Outcome outcome = compile();
    EXPECT_EQ(outcome.status, 0) << outcome.err;
  }
  environment["XDG_CACHE_HOME"] = folder / "drivers/pocl.icd";
  const Outcome outcome = compile();
  EXPECT_EQ(outcome.status, 0) << outcome.err;
}

TEST(Devices, TheLauncherOfAnotherMpiIsRefused) {
  const TemporaryFolder folder;
  const Outcome outcome =
      runRotorlab(tinySheet("sweep", folder / "a",
                            {"--vary", "tissue.diffusion=0.1,0.12", "--measure", "max:Vm_centre_mV"}),
                  {{"PMI_RANK", "1"}, {"PMI_SIZE", "2"}});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("MPI"));
  EXPECT_TRUE(folder.names().empty());
}

TEST(Devices, ADisplayThatCannotBeReachedIsNoCrash) {
  const TemporaryFolder folder;
  const Outcome outcome =
      runRotorlab({"resting-sheet", "--device", "host"},
                  {{"WAYLAND_DISPLAY", folder / "no-compositor"}, {"QT_QPA_PLATFORM", ""}});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("qt6-wayland"));
}

TEST(Devices, EachStaysWithinATenthOfAPercentOfTheHostOnGeometryB) {
  const auto rows =
      nlohmann::json::parse(runRotorlab({"compare", "wuelfers-b", "--until", "15", "--json"}).out);
  ASSERT_GE(rows.size(), 3);
  for (std::size_t row = 1; row < rows.size(); ++row) {
    EXPECT_THAT(rows[row].at("rrms_percent").get<double>(), AllOf(testing::Gt(0), testing::Le(0.1)));
    EXPECT_NEAR(rows[row].at("activation_ms").at("P1").get<double>(),
                rows[0].at("activation_ms").at("P1").get<double>(), 0.01);
  }
}

}  // namespace
}  // namespace rotorlab
