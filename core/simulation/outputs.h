#pragma once

#include <functional>
#include <optional>
#include <variant>

#include "core/simulation/aid.h"
#include "core/simulation/cubes.h"
#include "core/simulation/file_mesh.h"
#include "core/simulation/overlay.h"
#include "core/simulation/parameter.h"
#include "core/simulation/plot.h"
#include "core/simulation/series.h"
#include "core/simulation/solid.h"
#include "core/simulation/tree.h"
#include "core/support/overloaded.h"

namespace rotorlab {

// A simulation declares a list of outputs in its Description, and makes their data on request. Each struct
// named
// ...Output below is one kind of output, and its `Data` is what Simulation::output() returns for it. The
// window, the exporter and the writers know these kinds, and nothing of the science behind them.

/// One field at one moment, with what is needed to colour and annotate it.
struct FieldSample {
  std::shared_ptr<const Field> values;  ///< They stay valid while the simulation goes on.
  FieldInfo info;  ///< As declared, except that the label and the range may follow the run.
  Overlay overlay;
};

struct GridField {
  FieldSample field;
  std::shared_ptr<const Solid>
      solid;                ///< Only for a solid grid. The pointer changes only when the body does.
  std::vector<float> glow;  ///< For each of the wires in the solid's scenery.
};

/// Fields on the nodes of a cable, a sheet or a solid.
struct GridOutput {
  using Data = GridField;

  Grid grid;
  std::vector<FieldInfo> fields;
  bool hasFibres = false;                    ///< Its Solid has fibres, which the view can draw.
  Placement placement;                       ///< In the file that gave the shape.
  std::shared_ptr<const FileMesh> fileMesh;  ///< If the voxels were made of a mesh, fields are saved on that.
};

/// Fields on the nodes of a mesh. Its data's Solid has the mesh.
struct MeshOutput {
  using Data = GridField;

  Grid box;  ///< Round the mesh. A cut or a slice lies in one of its layers.
  std::vector<FieldInfo> fields;
  std::shared_ptr<const FileMesh> fileMesh;
};

struct TreeField {
  FieldSample field;
  std::shared_ptr<const Tree> tree;
};

/// Fields on compartments that contain one another and divide.
struct TreeOutput {
  using Data = TreeField;

  std::vector<FieldInfo> fields;
};

/// Surfaces and lines inside the solid of a GridOutput or a MeshOutput.
struct InteriorOutput {
  using Data = Interior;

  std::string label;
};

/// A chart or a text beside the scene.
struct PlotOutput {
  using Data = Plot;
  /// An Ecg has the twelve leads as its curves, in mV against ms, and what is measured of them as its text.
  enum class Form : std::uint8_t { Curves, Raster, Text, Ecg };

  std::string name;
  std::string help;
  Form form = Form::Curves;
  int share = 7;            ///< Its width, relative to the other charts.
  bool isOptional = false;  ///< It stays hidden until it has something to show.
  std::string needs;        ///< A live parameter that must be "on" for it to have anything.
  /// If set, dropping one of the plot's handles posts this action, with the handle's name and its new x and y
  /// as its first three arguments.
  std::string dragAction;
};

/// An aid that the view's key `key` switches on and off.
struct AidOutput {
  using Data = Aid;
  std::string key;
  std::string label;
  std::string help;
  bool isUsuallyOn = false;
};

/// Tables for the results folder, each written as NAME.csv. Which ones exist follows from the Agenda.
struct TablesOutput {
  using Data = std::vector<DataTable>;
};

/// A file of 3D arrays for the results folder.
struct ArraysOutput {
  using Data = Cubes;
};

/// Files of arrays on a mesh, for the results folder.
struct MeshArraysOutput {
  using Data = std::vector<MeshArrays>;
};

/// Named results. The key "a/b" stands for the entry b of a table a.
using Results = std::vector<std::pair<std::string, Value>>;

/// Results for the summary that take too long to compute for every call of Simulation::statistics().
struct SummaryOutput {
  using Data = Results;
};

/// The text of the model, which the user may edit and run. It does not depend on the run, so it has no Data.
struct SourceOutput {
  std::string file;  ///< Its name among the scenario's files.
  /// Makes the text if it is not among those files. Running it then sets the parameter `key` to `file`.
  std::function<std::string()> make;
  std::string key;
};

using OutputSpec = std::variant<GridOutput, MeshOutput, TreeOutput, InteriorOutput, PlotOutput, TablesOutput,
                                ArraysOutput, MeshArraysOutput, SummaryOutput, SourceOutput, AidOutput>;

/// std::monostate means that the output has nothing at the moment.
using OutputData = std::variant<std::monostate, GridField, TreeField, Interior, Plot, std::vector<DataTable>,
                                Cubes, std::vector<MeshArrays>, Results, Aid>;

/// A kind of output that has fields, and can therefore fill the scene.
template <typename Kind>
concept HasFields = requires(Kind kind) { kind.fields; };

/// For Simulation::output(): calls the maker that takes this kind of output. A maker returns the kind's Data,
/// or a std::optional of it. A simulation needs makers only for the kinds that it declares.
template <typename... Makers>
OutputData makeOutput(const OutputSpec& spec, Makers... makers) {
  const Overloaded make{makers...};
  return std::visit(
      [&]<typename Kind>(const Kind& kind) -> OutputData {
        if constexpr (std::is_invocable_v<decltype(make), const Kind&>) {
          std::optional<typename Kind::Data> data = make(kind);
          if (data) return std::move(*data);
        }
        return {};
      },
      spec);
}

}  // namespace rotorlab
