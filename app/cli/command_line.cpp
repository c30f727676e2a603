#include "app/cli/command_line.h"

#include <CLI/CLI.hpp>

#include "app/cli/commands.h"
#include "app/cli/common/console_progress.h"
#include "core/support/version.h"

namespace rotorlab {
namespace {

constexpr int runFailed = 1;
constexpr int badInput = 2;

class Parser {
 public:
  Parser() {
    app_.set_version_flag("--version", "Rotorlab " + programVersion());
    app_.require_subcommand(0, 1);
    app_.footer("Without a command, the window opens. Exit status: 0 done, 1 the run failed, 2 bad input.");
    addScenario(app_);
    addDevice(app_);
    addSharing(app_);

    add("list", "List the built-in scenarios and cell models", listCommand);
    add("devices", "List the OpenCL devices, and the versions that a bug report needs", devicesCommand);
    addScenario(add("params", "Show a scenario's parameters and actions", paramsCommand));
    addInspect(
        add("inspect", "Show what a mesh or an image holds, and what running it would take", inspectCommand));
    addData(add("run", "Run a scenario and write its numbers", runCommand));
    addSweep(add("sweep", "Run a scenario for many values of its keys", sweepCommand));
    addPicture(add("image", "Save a picture of a scenario at its end", imageCommand), "FILE.png");
    addMovie(add("movie", "Save a movie of a scenario", movieCommand));
    addPage(add("page", "Save scenarios as one web page, which runs sheets and cables live", pageCommand));
    addChart(add("chart", "Save the charts of a scenario at its end", chartCommand));
    CLI::App& lesson = add("lesson", "Play a lesson, and check what it promises", lessonCommand);
    addScenario(lesson);
    addDevice(lesson);
    addRun(add("pack", "Save a scenario with its defaults and all the files that it uses", packCommand),
           "FILE.toml", "The file to write");
    addCell(add("cell", "Run one cell, paced as its model says", cellCommand));
    add("mmt", "Print a cell model in Myokit's format", mmtCommand)
        .add_option("MODEL", options_.subject, "A name from 'rotorlab list', or an .mmt or .cellml file")
        ->type_name("")
        ->required();
    addRestitution(
        add("restitution", "Measure duration and velocity against the diastole", restitutionCommand));
    addCompare(add("compare", "Measure the error of each device and precision against the host solver",
                   compareCommand));
    addBench(add("bench", "Measure the speed of the solvers", benchCommand));
  }

  int run(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      if (error.get_exit_code() == 0) return app_.exit(error);
      refuseMistypedCommand();
      throw InputError(std::string(error.what()) + ". See 'rotorlab --help'.");
    }
    refuseMistypedCommand();
    const ProgressListener listener = setUpProgressOnConsole();
    command_(options_);
    return 0;
  }

 private:
  using Command = void (*)(const Options&);

  /// An unknown first word would be taken for a scenario, so a mistyped command is caught here for a clearer
  /// message.
  void refuseMistypedCommand() const {
    if (!app_.get_subcommands().empty() || options_.subject.find_first_of("./") != std::string::npos) return;
    std::vector<std::string> words = commandNames_;
    for (const GallerySection& section : gallery()) {
      for (const Scenario& scenario : section.scenarios) words.push_back(scenario.name);
    }
    if (matchWord(options_.subject, words)) return;
    throw InputError("'" + options_.subject + "' is neither a command nor a scenario. " +
                     suggestion(options_.subject, words));
  }

  CLI::App& add(const std::string& name, const std::string& help, Command command) {
    commandNames_.push_back(name);
    return *app_.add_subcommand(name, help)->ignore_case()->footer("")->callback([this, command] {
      command_ = command;
    });
  }

  void addChanges(CLI::App& command) {
    command.add_option("--set", options_.assignments, "Change a parameter; 'rotorlab params' lists them")
        ->type_name("KEY=VALUE")
        ->allow_extra_args(false);
  }

  void addScenario(CLI::App& command) {
    command.add_option("SCENARIO", options_.subject, "A name from 'rotorlab list', or a file")
        ->type_name("")
        ->each([this](const std::string& /*name*/) { options_.hasSubject = true; });
    addChanges(command);
    command.add_option("--until", options_.until, "When to stop: in ms, iterations or steps")->type_name("T");
  }

  void addDevice(CLI::App& command) {
    command
        .add_option("--device", options_.device,
                    "gpu, cpu, host, a number from 'rotorlab devices', or for cardiac tissue a list or all")
        ->type_name("DEVICE");
    command.add_option("--precision", options_.precision, "The precision of the kernels")
        ->type_name("single|double");
  }

  void addSharing(CLI::App& command) {
    command.add_flag("--no-sharing", options_.noSharing,
                     "Copy fields through host memory, even if OpenCL could share them with OpenGL");
  }

  void addRun(CLI::App& command, const std::string& kind, const std::string& help) {
    addScenario(command);
    addDevice(command);
    command.add_option("--out", options_.out, help)->type_name(kind)->required();
  }

  void addPicture(CLI::App& command, const std::string& kind) {
    addRun(command, kind, "The file to write");
    command.add_option("--size", options_.size, "In pixels")->type_name("WxH")->capture_default_str();
    command.add_option("--with", options_.with, "Add any of title,charts")->type_name("PARTS");
    command
        .add_option("--without", options_.without,
                    "Leave out any of colour-bar,time,scale,marks,clicks,charts,copy,labels,text")
        ->type_name("PARTS");
    addTheme(command);
    addSharing(command);
  }

  void addData(CLI::App& command) {
    addRun(command, "DIR", "The folder for the results");
    command.add_option("--fields", options_.fields, "Save these fields, or all, for ParaView")
        ->type_name("KEYS");
    command.add_option("--fields-every", options_.fieldsEvery, "And not only at the end")->type_name("T");
    command.add_option("--checkpoint-every", options_.checkpointEvery, "Keep checkpoint.h5 up to date")
        ->type_name("T");
    command
        .add_option("--fields-format", options_.fieldsFormat,
                    "A file for each moment, or one table of time by node")
        ->type_name("vtk|hdf5");
    command.add_flag("--save-state", options_.savesState,
                     "Write checkpoint.h5 at the end, for tissue.start_from");
    command.add_flag("--resume", options_.resumes, "Go on from the checkpoint in the folder");
    command.add_flag("--split", options_.splits, "Under mpirun, give each rank a part of the tissue");
  }

  void addSweep(CLI::App& command) {
    addRun(command, "DIR", "The folder for the results");
    command.add_option("--vary", options_.variations, "A parameter, or events.NAME.ARGUMENT; also KEY=A,B,C")
        ->type_name("KEY=FROM:TO:STEP")
        ->required()
        ->allow_extra_args(false);
    command
        .add_option("--measure", options_.measures,
                    "Also to plot: a result, a column, or one such as max:tips")
        ->type_name("NAME")
        ->allow_extra_args(false);
    command.add_flag("--keep-series", options_.keepsSeries,
                     "Keep each run's series, in the file that its row names");
    addTheme(command);
  }

  void addRestitution(CLI::App& command) {
    command.add_option("MODEL", options_.subject, "A cell model, or a cardiac scenario")
        ->type_name("")
        ->required();
    addChanges(command);
    command.add_option("--protocol", options_.protocol, "s1s2 unless given")->type_name("s1s2|dynamic");
    command.add_option("--out", options_.out, "A .csv, .svg, .pdf or .png file")
        ->type_name("FILE")
        ->required();
    addTheme(command);
  }

  void addTheme(CLI::App& command) {
    command.add_option("--theme", options_.theme, "Of the background")->type_name("dark|light");
  }

  void addChart(CLI::App& command) {
    addRun(command, "FILE", "An .svg, .pdf, .png or .csv file");
    command.add_option("--chart", options_.chart, "Only the chart of this name")->type_name("NAME");
    command.preparse_callback([this](std::size_t /*words*/) { options_.size = "560x300"; });
    command.add_option("--size", options_.size, "Of each chart; 560x300 unless given")->type_name("WxH");
    addTheme(command);
  }

  void addMovie(CLI::App& command) {
    addPicture(command, "FILE.mp4|webm|gif");
    command.add_option("--speed", options_.speed, "Simulated time in a second of the movie")->type_name("T");
    command.add_option("--orbit", options_.orbit, "How far the camera circles a solid")->type_name("DEGREES");
    command
        .add_option("--keyframe", options_.keyframes,
                    "Where the camera is at a time, as in \"100 yaw=30 zoom=2\"")
        ->type_name("TEXT")
        ->allow_extra_args(false);
    command.add_option("--fps", options_.framesPerSecond, "Frames a second")
        ->type_name("N")
        ->capture_default_str();
    command.add_option("--from", options_.from, "The simulated time of the first frame")->type_name("T");
    command.add_flag("--png-frames", options_.pngFrames,
                     "Write PNG files into the folder --out; this needs no ffmpeg");
    addPercentages(command);
  }

  void addPercentages(CLI::App& command) {
    command.add_flag("--percentages", options_.percentages,
                     "Print progress as one percentage a line, on standard output");
  }

  void addPage(CLI::App& command) {
    command
        .add_option("SCENARIO", options_.subjects,
                    "Names from 'rotorlab list', or files; several get a table of contents")
        ->type_name("");
    command.add_option("--out", options_.out, "The file to write")->type_name("FILE.html");
    command.add_flag("--course", options_.wantsCourse, "Begin with all the built-in lessons on the heart");
    command.add_option("--title", options_.title, "Of the table of contents")->type_name("TEXT");
    command
        .add_option("--controls", options_.controls, "The sliders, tools, buttons and aids that students get")
        ->type_name("KEYS");
    CLI::Option* noClips = command.add_flag("--no-clips", options_.noClips,
                                            "Give live parts no clips for browsers that cannot run them");
    command.add_flag("--no-live", options_.noLive, "Make clips of everything")->excludes(noClips);
    command.add_flag("--plan", options_.onlyPlans, "Only say what would be live, and the size");
    addChanges(command);
    command.add_option("--until", options_.until, "When the clip of a scenario that is no lesson ends")
        ->type_name("T");
    addDevice(command);
    addTheme(command);
    addPercentages(command);
  }

  void addCell(CLI::App& command) {
    command.add_option("MODEL", options_.subject, "A name from 'rotorlab list', or an .mmt or .cellml file")
        ->type_name("")
        ->required();
    addChanges(command);
    command.add_option("--until", options_.until, "In ms; 1000 unless given")->type_name("T");
    command.add_option("--out", options_.out, "The file to write")->type_name("FILE.csv")->required();
  }

  void addInspect(CLI::App& command) {
    command.add_option("FILE", options_.subject, "A mesh, an image, or a scenario that names one")
        ->type_name("")
        ->required();
    addChanges(command);
  }

  void addCompare(CLI::App& command) {
    addScenario(command);
    command.add_flag("--json", options_.json, "Print JSON in place of a table");
  }

  void addBench(CLI::App& command) {
    command
        .add_option("CASE", options_.cases,
                    "Cases such as br-256 and calcium-finest, built-in scenarios, or files")
        ->type_name("");
    addChanges(command);
    addDevice(command);
    command.add_flag("--json", options_.json, "Print JSON in place of a table");
    command.add_flag("--no-error", options_.skipsError, "Do not run an adaptive case again with fixed steps");
    CLI::Option* plot =
        command.add_option("--out", options_.out, "Plot rate and memory against size")->type_name("FILE");
    addTheme(command);
    command
        .add_flag("--papers", options_.remakesPapers,
                  "Remake the tables of the five papers, or of those named")
        ->excludes(plot);
  }

  CLI::App app_{"Rotorlab: live simulations on the graphics card.", "rotorlab"};
  Options options_;
  Command command_ = windowCommand;
  std::vector<std::string> commandNames_;
};

}  // namespace

int runCommandLine(int argc, char** argv) {
  try {
    return Parser().run(argc, argv);
  } catch (const InputError& error) {
    tell(error.what());
    return badInput;
  } catch (const std::bad_alloc&) {
    tell("The computer ran out of memory. Try a smaller problem.");
  } catch (const std::exception& error) {
    tell(error.what());
  }
  return runFailed;
}

}  // namespace rotorlab
