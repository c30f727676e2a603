#include "lib/formats/mesh/gmsh.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/support/files.h"
#include "core/support/platform.h"
#include "core/support/text.h"
#include "lib/formats/mesh/gmsh_values.h"
#include "lib/formats/mesh/numbering.h"

namespace rotorlab {
namespace {

struct GmshType {
  std::int64_t number;
  CellShape shape;
  std::size_t nodes;
};

const GmshType& gmshType(std::int64_t number, const TextRows& rows) {
  using enum CellShape;
  // clang-format off
  static constexpr auto types = std::to_array<GmshType>({
      {4, Tetrahedron, 4}, {11, Tetrahedron, 10}, {29, Tetrahedron, 20}, {30, Tetrahedron, 35},
      {31, Tetrahedron, 56},
      {2, Triangle, 3}, {9, Triangle, 6}, {20, Triangle, 9}, {21, Triangle, 10}, {22, Triangle, 12},
      {23, Triangle, 15}, {24, Triangle, 15}, {25, Triangle, 21},
      {1, Line, 2}, {8, Line, 3}, {26, Line, 4}, {27, Line, 5}, {28, Line, 6}, {15, Vertex, 1},
      {3, Quadrilateral, 4}, {16, Quadrilateral, 8}, {10, Quadrilateral, 9}, {36, Quadrilateral, 16},
      {37, Quadrilateral, 25},
      {5, Hexahedron, 8}, {17, Hexahedron, 20}, {12, Hexahedron, 27}, {92, Hexahedron, 64},
      {93, Hexahedron, 125},
      {6, Wedge, 6}, {18, Wedge, 15}, {13, Wedge, 18}, {90, Wedge, 40}, {91, Wedge, 75},
      {7, Pyramid, 5}, {19, Pyramid, 13}, {14, Pyramid, 14}, {118, Pyramid, 30}, {119, Pyramid, 55}});
  // clang-format on
  const auto* found = std::ranges::find(types, number, &GmshType::number);
  if (found != types.end()) return *found;
  rows.fail(fmt::format(
      "elements of Gmsh's type {} are not read. Export the mesh with elements of order 1 or 2.", number));
}

class GmshReader {
 public:
  GmshReader(GmshValues& values, MeshBuilder& builder)
      : values_(values), rows_(values.rows()), builder_(builder) {}

  void read() {
    for (std::string section; !(section = values_.nextSection()).empty();) {
      if (readSection(section)) {
        values_.endSection();
        continue;
      }
      if (section == "ElementNodeData") remarks_.insert("The file's $ElementNodeData is left out.");
      values_.skipSection();
    }
    if (!hasElements_)
      rows_.fail("the file has no $Elements. It is cut short, or was saved before meshing. Export it again.");
    nodes_.describeNodesOf(builder_.mesh());
    addTags();
    addViews();
    for (const std::string& remark : remarks_) builder_.notice(remark);
  }

 private:
  /// A point, a curve, a surface or a volume of the geometry: its dimension and its number.
  using Entity = std::pair<std::int64_t, std::int64_t>;

  /// What Gmsh calls a view is an array. It may come in several sections.
  struct View {
    MeshArray array;
    std::int64_t step = 0;
    std::size_t given = 0;
  };

  bool readSection(const std::string& section) {
    const bool hasBlocks = values_.version() >= 40;
    if (section == "PhysicalNames") {
      readNames();
    } else if (hasBlocks && (section == "Entities" || section == "PartitionedEntities")) {
      readEntities(section != "Entities");
    } else if (section == "Nodes" || section == "ParametricNodes" || section == "Elements") {
      readNodesOrElements(section);
    } else if (section == "NodeData" || section == "ElementData") {
      return readView(section == "NodeData");
    } else {
      return false;
    }
    return true;
  }

  void readNodesOrElements(const std::string& section) {
    const bool areNodes = section != "Elements";
    if (!views_.empty() &&
        (areNodes || std::ranges::any_of(views_, [](const View& view) { return !view.array.isOnNodes; })))
      rows_.fail(fmt::format("${} comes after values that belong to it. Export the mesh again.", section));
    hasElements_ = hasElements_ || !areNodes;
    if (values_.version() >= 40) {
      readBlocks(areNodes);
    } else if (areNodes) {
      readNodeList(section != "Nodes");
    } else {
      readElementList();
    }
  }

  std::size_t countInText(const char* things, std::size_t memoryBytes = 0) {
    const std::size_t count = rows_.asCount(values_.textRow().wholeNumber(), things, 2, memoryBytes);
    rows_.endRow();
    return count;
  }

  std::string quotedName() {
    std::string_view name = trim(rows_.restOfRow());
    if (name.size() > 1 && name.starts_with('"') && name.ends_with('"'))
      name = name.substr(1, name.size() - 2);
    return decodeText(name);
  }

  void readNames() {
    std::map<int, std::int64_t> dimensions;
    for (std::size_t left = countInText("names"); left > 0; --left) {
      values_.textRow();
      // Version 2.0 gives no dimension.
      const std::int64_t first = rows_.wholeNumber();
      const bool hasDimension = !rows_.peek().starts_with('"');
      const auto tag = static_cast<int>(rows_.asTag(hasDimension ? rows_.wholeNumber() : first));
      const std::string name = quotedName();
      if (dimensions.contains(tag) && dimensions[tag] > first) continue;
      dimensions[tag] = first;
      builder_.mesh().tagNames[tag] = name;
    }
  }

  void skipIntegers(std::size_t count) {
    for (; count > 0; --count) values_.integer();
  }

  void readEntities(bool arePartitioned) {
    values_.startData();
    if (arePartitioned) {
      values_.size();
      skipIntegers(2 * values_.count("ghost entities"));
    }
    std::array<std::size_t, 4> counts{};
    for (std::size_t& count : counts) count = values_.count("entities");
    for (std::int64_t dimension = 0; std::size_t left : counts) {
      for (; left > 0; --left) readEntity(dimension, arePartitioned);
      ++dimension;
    }
  }

  void readEntity(std::int64_t dimension, bool isPartitioned) {
    const Entity entity{dimension, values_.integer()};
    if (isPartitioned) {
      skipIntegers(2);
      skipIntegers(values_.count("partitions"));
    }
    const int bounds = dimension == 0 && values_.version() > 40 ? 3 : 6;
    for (int i = 0; i < bounds; ++i) {
      // An empty entity has the largest double for its bounds, which overflows once it is rounded as text.
      if (values_.isBinary()) {
        values_.real();
      } else {
        rows_.word();
      }
    }
    const std::size_t groups = values_.count("physical groups");
    if (groups > 0) groupOf_[entity] = groupTag(values_.integer());
    if (groups > 1) {
      skipIntegers(groups - 1);
      remarks_.insert("Some elements are in several physical groups. The first gives them their tag.");
    }
    if (dimension > 0) skipIntegers(values_.count("bounding entities"));
  }

  /// A minus sign only says that the entity is turned over in its group.
  float groupTag(std::int64_t number) const { return std::abs(rows_.asTag(number)); }

  void readPoint() {
    builder_.mesh().points.push_back(
        {rows_.asFinite(values_.real()), rows_.asFinite(values_.real()), rows_.asFinite(values_.real())});
  }

  /// A node may end with its place on its curve or its surface.
  void skipParameters(std::int64_t count) {
    for (; count > 0; --count) values_.real();
    values_.endRow();
  }

  void readCell(const GmshType& type, float group, std::int64_t entity) {
    cell_.resize(type.nodes);
    for (std::int32_t& node : cell_)
      node = nodes_.indexOf(values_.isBinary() ? values_.size() : rows_.wholeNumber(), rows_);
    values_.endRow();
    builder_.addCell(type.shape, cell_);
    groups_.push_back(group);
    entities_.push_back(static_cast<float>(entity));
    if (group == 0 && type.shape != CellShape::Vertex) ++ungrouped_;
  }

  void readNodeList(bool areParametric) {
    std::size_t left = countInText("nodes", bytesToReadANode);
    for (values_.startData(); left > 0; --left) {
      nodes_.add(values_.integer(), rows_);
      readPoint();
      const std::int64_t dimension = areParametric ? values_.integer() : 0;
      if (areParametric) values_.integer();
      skipParameters(dimension % 3);
    }
  }

  void readElementList() {
    std::size_t left = countInText("elements", bytesToReadACell);
    values_.startData();
    while (left > 0) {
      // In binary data, a run of elements shares its type and its number of tags.
      if (!values_.isBinary()) elements_.add(values_.integer(), rows_);
      const GmshType& type = gmshType(values_.integer(), rows_);
      const std::size_t run = values_.isBinary() ? values_.count("elements") : 1;
      const std::size_t tags = values_.count("tags");
      if (run > left) rows_.fail("$Elements has more than its count says. Export the mesh again.");
      for (std::size_t i = 0; i < run; ++i) {
        if (values_.isBinary()) elements_.add(values_.integer(), rows_);
        readListedElement(type, tags);
      }
      left -= run;
    }
  }

  void readListedElement(const GmshType& type, std::size_t tags) {
    const float group = tags > 0 ? groupTag(values_.integer()) : 0;
    const std::int64_t entity = tags > 1 ? values_.integer() : 0;
    skipIntegers(tags > 2 ? tags - 2 : 0);
    const float first = groupOf_.try_emplace({factsOf(type.shape).dimension, entity}, group).first->second;
    mayRepeatElements_ = mayRepeatElements_ || first != group;
    readCell(type, group, entity);
  }

  void readBlocks(bool areNodes) {
    const char* things = areNodes ? "nodes" : "elements";
    values_.startData();
    const std::size_t blocks = values_.count("blocks");
    const std::size_t total = values_.count(things, areNodes ? bytesToReadANode : bytesToReadACell);
    for (int i = 0; i < 2 && values_.version() > 40; ++i) values_.size();
    std::size_t found = 0;
    for (std::size_t block = 0; block < blocks; ++block) {
      Entity entity{values_.integer(), values_.integer()};
      if (values_.version() == 40) std::swap(entity.first, entity.second);
      const std::int64_t kind = values_.integer();
      const std::size_t count = values_.count(things);
      found += count;
      if (found > total) break;
      if (areNodes) {
        readNodeBlock(count, kind == 0 ? 0 : entity.first);
      } else {
        readElementBlock(count, gmshType(kind, rows_), entity);
      }
    }
    if (found != total)
      rows_.fail(fmt::format("the file promises {} {}, but its blocks have {}. Export it again.", total,
                             things, found));
  }

  void readNodeBlock(std::size_t count, std::int64_t parameters) {
    const bool numbersComeFirst = values_.version() > 40;
    for (std::size_t i = 0; i < count && numbersComeFirst; ++i) nodes_.add(values_.size(), rows_);
    for (std::size_t i = 0; i < count; ++i) {
      if (!numbersComeFirst) nodes_.add(values_.size(), rows_);
      readPoint();
      skipParameters(parameters);
    }
  }

  void readElementBlock(std::size_t count, const GmshType& type, const Entity& entity) {
    const float group = groupOf_[entity];
    for (; count > 0; --count) {
      elements_.add(values_.size(), rows_);
      readCell(type, group, entity.second);
    }
  }

  /// False if the section is to be passed over.
  bool readView(bool onNodes) {
    std::string name;
    for (std::size_t i = 0, count = countInText("names"); i < count; ++i) {
      values_.textRow();
      if (i == 0) name = quotedName();
    }
    if (name.empty()) name = "unnamed";
    for (std::size_t left = countInText("times"); left > 0; --left) values_.textRow();
    std::vector<std::int64_t> settings(countInText("settings", sizeof(std::int64_t)));
    for (std::int64_t& setting : settings) setting = values_.textRow().wholeNumber();
    constexpr std::int64_t mostComponents = 9;
    if (settings.size() < 3 || settings[1] < 1 || settings[1] > mostComponents)
      rows_.fail("the values need a time step, 1 to 9 components and a count. Export the mesh again.");
    Numbering& numbering = onNodes ? nodes_ : elements_;
    const auto width = static_cast<std::size_t>(settings[1]);
    View& view = viewFor({{name, onNodes, width}, settings[0]}, numbering.size());
    if (view.step != settings[0] || view.array.components != width) {
      remarks_.insert(fmt::format("The array '{}' has several time steps. Only the first is read.", name));
      return false;
    }
    std::size_t left = rows_.asCount(settings[2], "values", 2 * width, 0);
    view.given += left;
    for (values_.startData(); left > 0; --left) {
      const auto index = static_cast<std::size_t>(numbering.indexOf(values_.integer(), rows_));
      for (std::size_t i = 0; i < width; ++i)
        view.array.values[index * width + i] = static_cast<float>(values_.real());
    }
    return true;
  }

  View& viewFor(View wanted, std::size_t rowCount) {
    for (View& view : views_) {
      if (view.array.name == wanted.array.name && view.array.isOnNodes == wanted.array.isOnNodes) return view;
    }
    // A short section may ask for a whole array, so the file's size does not limit their memory.
    viewBytes_ += rowCount * wanted.array.components * sizeof(float);
    if (viewBytes_ > physicalMemoryBytes() / 2)
      rows_.fail("the arrays are more than the memory can hold. Export fewer.");
    wanted.array.values.assign(rowCount * wanted.array.components, NAN);
    return views_.emplace_back(std::move(wanted));
  }

  void addTags() {
    const bool hasGroups = std::ranges::any_of(groups_, [](float group) { return group != 0; });
    if (!hasGroups) {
      builder_.mesh().tagNames.clear();
      builder_.notice(
          "The file has no physical groups, so each element's tag is the number of its volume, surface or "
          "curve.");
    } else if (ungrouped_ > 0) {
      builder_.notice(
          fmt::format("Elements in no physical group ({} in the file) are given the tag 0.", ungrouped_));
    }
    builder_.addArray({"tag", false, 1, std::move(hasGroups ? groups_ : entities_)});
    if (const std::size_t repeats = mayRepeatElements_ ? builder_.dropRepeatedElements() : 0; repeats > 0) {
      builder_.notice(
          fmt::format("An element in several physical groups is kept once, with the tag of the first. "
                      "Repeats left out: {}.",
                      repeats));
    }
  }

  void addViews() {
    for (View& view : views_) {
      if (view.given * view.array.components < view.array.values.size()) {
        builder_.notice(
            fmt::format("The array '{}' has values for only {} of the {}. The others have none (NaN).",
                        view.array.name, view.given, view.array.isOnNodes ? "nodes" : "elements"));
      }
      if (view.array.name == "tag" && !view.array.isOnNodes && builder_.removeArray("tag"))
        builder_.notice("The file's own array 'tag' takes the place of its physical groups.");
      builder_.addArray(std::move(view.array));
    }
  }

  GmshValues& values_;
  TextRows& rows_;
  MeshBuilder& builder_;
  Numbering nodes_{"node"};
  Numbering elements_{"element"};
  std::map<Entity, float> groupOf_;
  std::vector<std::int32_t> cell_;
  std::vector<float> groups_;    ///< Of each cell; 0 for none.
  std::vector<float> entities_;  ///< Of each cell.
  std::vector<View> views_;
  std::set<std::string> remarks_;
  std::size_t viewBytes_ = 0;
  std::size_t ungrouped_ = 0;
  bool hasElements_ = false;
  bool mayRepeatElements_ = false;  ///< Version 2 lists an element once for each of its groups.
};

}  // namespace

void parseGmsh(std::string bytes, const std::string& name, MeshBuilder& builder, ReadingProgress progress) {
  builder.mesh().format = "Gmsh";
  GmshValues values(std::move(bytes), name, std::move(progress));
  GmshReader(values, builder).read();
}

}  // namespace rotorlab
