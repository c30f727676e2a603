// The private module rotorlab._native. Arrays cross by the buffer protocol and not by NumPy's C interface, so
// one build serves every version of NumPy.

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <mutex>

#include "core/support/embedding.h"
#include "core/support/version.h"
#include "lib/experiment/run_setup.h"
#include "lib/formats/png.h"
#include "lib/sweep/run_sweep.h"
#include "python/extension/declarations.h"
#include "python/extension/inputs.h"
#include "python/extension/outputs.h"
#include "python/extension/states.h"

namespace py = pybind11;

namespace rotorlab::python {
namespace {

using WithoutGil = py::call_guard<py::gil_scoped_release>;

/// The libraries that read and write files are not thread-safe in every build.
std::mutex& fileMutex() {
  static std::mutex mutex;
  return mutex;
}

/// Without the interpreter's lock, two threads may call one run at once.
struct LockedRun {
  LockedRun(const Experiment& experiment, const std::string& device) : scripted(experiment, device) {}

  ScriptedRun scripted;
  std::mutex mutex;
};

/// Makes a method of a function that touches no Python object. Other threads go on while it works or waits.
template <typename Result, typename... Arguments>
auto method(Result (*work)(ScriptedRun&, Arguments...)) {
  return [work](LockedRun& self, Arguments... arguments) {
    const py::gil_scoped_release release;
    const std::scoped_lock lock(self.mutex);
    return work(self.scripted, arguments...);
  };
}

template <typename T>
std::vector<T> copyOfBuffer(const py::buffer& buffer) {
  const py::buffer_info info = buffer.request();
  if (info.format != py::format_descriptor<T>::format() || info.ndim != 1 ||
      (info.size > 1 && info.strides[0] != info.itemsize))
    throw py::type_error("The buffer must be flat and contiguous, of type " +
                         py::format_descriptor<T>::format());
  const auto* first = static_cast<const T*>(info.ptr);
  return {first, first + info.size};
}

py::buffer_info bufferOf(Numbers& numbers) {
  std::vector<std::size_t> shape = numbers.layout.shape;
  if (shape.empty()) shape = {numbers.size()};
  return std::visit(
      [&]<typename T>(std::vector<T>& values) {
        std::vector<std::size_t> strides(shape.size(), sizeof(T));
        for (std::size_t axis = shape.size() - 1; axis > 0; --axis)
          strides[axis - 1] = strides[axis] * shape[axis];
        values.reserve(1);  // NumPy refuses a null pointer, even to no values.
        return py::buffer_info(values.data(), shape, strides);
      },
      numbers.values);
}

/// A message may quote a file whose bytes are not UTF-8.
void setPythonError(const char* type, const char* message) {
  const py::object text = py::bytes(message).attr("decode")("utf-8", "replace");
  PyErr_SetObject(py::module_::import("rotorlab._errors").attr(type).ptr(), text.ptr());
}

void translateError(std::exception_ptr thrown) {
  try {
    if (thrown) std::rethrow_exception(std::move(thrown));
  } catch (const InputError& error) {
    setPythonError("InputError", error.what());
  } catch (const RunError& error) {
    setPythonError("RunError", error.what());
  }
}

std::unique_ptr<LockedRun> openRun(const std::string& subject, const Values& changes, const HeldFiles& files,
                                   std::optional<double> until, const std::string& device) {
  const std::scoped_lock lock(fileMutex());
  return std::make_unique<LockedRun>(prepareToRun(scenarioFrom(subject, changes, files, until)), device);
}

std::string sweepRows(const std::string& subject, const Values& changes, const HeldFiles& files,
                      std::optional<double> until, const std::string& device,
                      const Named<std::vector<Value>>& varied, const std::vector<std::string>& measures,
                      const std::string& folder, bool keepsSeries) {
  std::vector<Variation> variations(varied.size());
  std::ranges::transform(varied, variations.begin(),
                         [](const auto& entry) { return Variation{entry.first, entry.second}; });
  const std::scoped_lock lock(fileMutex());
  const Sweep sweep(scenarioFrom(subject, changes, files, until), variations, measures, folder, keepsSeries);
  const DeviceChoice choice = chooseDevice(device);
  std::vector<std::string> notices;
  if (!choice.advice.empty()) notices.push_back(choice.advice);
  const SweepOutcome outcome =
      runSweep(sweep, choice.devices, Ranks(),
               {.onNotice = [&](const std::string& text) { notices.push_back(text); }});
  Json rows = Json::array();
  for (const auto& entry : outcome.rows) rows.push_back(entry.second);
  return textOf({{"rows", rows}, {"notices", notices}});
}

py::bytes encodeMesh(const py::buffer& points, const py::buffer& corners,
                     const std::vector<std::tuple<std::string, bool, std::size_t, py::buffer>>& given) {
  std::vector<MeshArray> arrays;
  arrays.reserve(given.size());
  for (const auto& [name, isOnNodes, components, values] : given)
    arrays.push_back({name, isOnNodes, components, copyOfBuffer<float>(values)});
  return meshFileFrom(copyOfBuffer<double>(points), copyOfBuffer<std::int32_t>(corners), arrays);
}

py::bytes encodePicture(int width, int height, const py::buffer& pixels) {
  const Picture picture{{width, height}, copyOfBuffer<std::uint8_t>(pixels)};
  if (width < 1 || height < 1 || std::ssize(picture.bytes) != std::int64_t{4} * width * height)
    throw py::value_error("The pixels do not fill the picture.");
  return encodePng(picture);
}

std::string statusOf(ScriptedRun& self) {
  const Run& run = self.run();
  const Scenario& scenario = run.experiment().scenario;
  return textOf({{"name", scenario.name},
                 {"simulation", scenario.simulation},
                 {"device", self.deviceName()},
                 {"time", run.time()},
                 {"unit", run.clock().unit},
                 {"until", scenario.until},
                 {"is_over", self.isOver()}});
}

using Crossing = std::tuple<std::string, double, bool>;

void postEvent(ScriptedRun& self, const std::string& action, const Values& arguments, double delay,
               const std::optional<Crossing>& when) {
  Event event{.time = delay, .action = action, .arguments = settingsFrom(arguments)};
  if (when) event.condition = std::make_from_tuple<Condition>(*when);
  self.post(std::move(event));
}

void pressButton(ScriptedRun& self, const std::string& name) {
  const std::vector<CommandSpec>& commands = self.run().experiment().description().commands;
  std::vector<std::string> names(commands.size());
  std::ranges::transform(commands, names.begin(), &CommandSpec::name);
  const auto known = matchWord(name, names);
  if (!known) throw InputError("unknown button '" + name + "'. " + suggestion(name, names));
  for (const Event& event : std::ranges::find(commands, *known, &CommandSpec::name)->events) self.post(event);
}

void bindControls(py::class_<LockedRun>& type) {
  type.def(py::init([](const std::string& subject, const Values& changes, const HeldFiles& files,
                       std::optional<double> until, const std::string& device) {
        const py::gil_scoped_release release;
        return openRun(subject, changes, files, until, device);
      }))
      .def("status", method(statusOf))
      .def("tick_at", method(+[](ScriptedRun& self, double time) { return self.run().clock().tickAt(time); }))
      .def("tick", method(+[](ScriptedRun& self) { return self.run().tick(); }))
      .def("advance_towards", method(+[](ScriptedRun& self, Tick tick) { return self.advanceTowards(tick); }))
      .def("note_end", method(+[](ScriptedRun& self) { self.noteEnd(); }))
      .def("post", method(postEvent))
      .def("press", method(pressButton))
      .def("take_notices", method(+[](ScriptedRun& self) { return textOf(self.run().takeNotices()); }))
      .def("write_state", [](LockedRun& self, const std::string& name, const py::buffer& values) {
        method(writeState)(self, name, copyOfBuffer<double>(values));
      });
}

void bindDeclarations(py::class_<LockedRun>& type) {
  type.def("describe", method(+[](ScriptedRun& self) {
             const Description& description = self.run().experiment().description();
             return textOf({{"actions", describeActions(description)},
                            {"buttons", describeButtons(description)},
                            {"fields", describeFields(description)}});
           }))
      .def("parameters",
           method(+[](ScriptedRun& self) { return textOf(describeParameters(self.run().parameters())); }))
      .def("view", method(+[](ScriptedRun& self) { return textOf(describeView(self.run())); }))
      .def("state_names", method(+[](ScriptedRun& self) { return stateNamesOf(self.run()); }));
}

void bindResults(py::class_<LockedRun>& type) {
  using Text = const std::string&;
  type.def("field_index", method(+[](ScriptedRun& self, Text key) { return indexOfField(self.run(), key); }))
      .def("field", method(+[](ScriptedRun& self, std::size_t at) { return valuesOfField(self.run(), at); }))
      .def("state", method(+[](ScriptedRun& self, Text name) { return readState(self.run(), name); }))
      .def("layout", method(+[](ScriptedRun& self) { return layoutOf(self.run()); }))
      .def("series", method(+[](ScriptedRun& self) { return columnsOfSeries(self.run(), self.samples()); }))
      .def("tables", method(+[](ScriptedRun& self) { return columnsOfTables(self.run(), self.samples()); }))
      .def("arrays", method(+[](ScriptedRun& self) { return arraysOfFiles(self.run()); }))
      .def("summary", method(+[](ScriptedRun& self) { return textOf(self.summary()); }))
      .def("save", method(+[](ScriptedRun& self, Text file) {
             const std::scoped_lock lock(fileMutex());
             self.save(file);
           }))
      .def("save_results", method(+[](ScriptedRun& self, Text folder) {
             const std::scoped_lock lock(fileMutex());
             return self.saveResults(folder);
           }));
}

void bindModule(py::module_& native) {
  py::register_local_exception_translator(translateError);
  py::class_<Numbers>(native, "Numbers", py::buffer_protocol()).def_buffer(bufferOf);
  py::class_<LockedRun> type(native, "Run");
  bindControls(type);
  bindDeclarations(type);
  bindResults(type);
  native.def("version", programVersion)
      .def("use_helper_folder", [](const std::string& folder) { useHelperFolder(folder); })
      .def("set_interrupted", setInterrupted)
      .def("scenarios", [] { return textOf(describeScenarios()); })
      .def(
          "devices", [] { return textOf(describeDevices()); }, WithoutGil())
      .def("sweep", sweepRows, WithoutGil())
      .def("encode_mesh", encodeMesh)
      .def("encode_picture", encodePicture);
}

}  // namespace
}  // namespace rotorlab::python

PYBIND11_MODULE(_native, native) {
  rotorlab::python::bindModule(native);
}
