#include <fmt/core.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <numeric>
#include <random>

#include "tests/fuzz/sound_mesh.h"
#include "tests/lib/formats/mesh_fixture.h"
#include "tests/support/damage.h"

namespace rotorlab {
namespace {

/// Writes rows of words as untidily as people and programs do.
class UntidyText {
 public:
  explicit UntidyText(std::mt19937& random)
      : random_(random), lineEnd_(oneOf({"\n", "\r\n", "\r"})), text_(oneOf({"", "\xEF\xBB\xBF"})) {}

  void row(const std::vector<std::string>& words) {
    text_ += oneOf({"", "", lineEnd_, "# 5 \xC2\xB5m" + lineEnd_, " "});
    for (const std::string& word : words) text_ += word + oneOf({" ", "\t", "   "});
    text_ += oneOf({"", "", "# 1 2"}) + lineEnd_;
  }

  std::string number(double value) {
    std::string fortran = fmt::format("{:.17E}", value);
    std::ranges::replace(fortran, 'E', 'D');
    std::string comma = fmt::format("{:.6f}", value);
    std::ranges::replace(comma, '.', ',');
    return oneOf({fmt::format("{}", value), fmt::format("{:+e}", value), fortran, comma});
  }

  const std::string& text() const { return text_; }

 private:
  std::string oneOf(const std::vector<std::string>& choices) { return choices[random_() % choices.size()]; }

  std::mt19937& random_;
  std::string lineEnd_;
  std::string text_;
};

class AnyMesh : public MeshFolder {
 protected:
  /// Coordinates are in quarters, which every spelling has exactly.
  static Mesh randomTetrahedra(std::mt19937& random) {
    const auto coordinate = [&] { return static_cast<double>(random() % 4000) / 4 - 500; };
    Mesh mesh{std::vector<Point>(4 + random() % 20), std::vector<Element>(1 + random() % 20)};
    for (Point& point : mesh.points) point = {coordinate(), coordinate(), coordinate()};
    for (Element& element : mesh.elements) {
      for (std::int32_t& node : element.nodes)
        node = static_cast<std::int32_t>(random() % mesh.points.size());
    }
    return mesh;
  }

  /// Node i has the number first + step * i. A step of 0 writes no numbers, and counts from 0.
  static void writeNodes(const Mesh& mesh, std::size_t first, std::size_t step, UntidyText& text) {
    for (const Point& point : mesh.points) {
      text.row({step == 0 ? "" : std::to_string(first), text.number(point.x), text.number(point.y),
                text.number(point.z)});
      first += step;
    }
  }

  static void writeElements(const Mesh& mesh, std::size_t first, std::size_t step, const std::string& start,
                            UntidyText& text) {
    for (const Element& element : mesh.elements) {
      const auto node = [&](std::size_t corner) {
        return std::to_string(first + step * element.node(corner));
      };
      text.row({start, node(0), node(1), node(2), node(3)});
    }
  }

  static bool isSameMesh(const Mesh& first, const Mesh& second) {
    return first.elements == second.elements &&
           std::ranges::equal(first.points, second.points,
                              [](Point a, Point b) { return vectorOf(a) == vectorOf(b); });
  }

  /// Cubes of side 1, two along each axis, whose nodes are numbered at random.
  std::string shuffledCubes(std::mt19937& random) const {
    std::array<int, 27> numbers{};
    std::iota(numbers.begin(), numbers.end(), 0);
    std::ranges::shuffle(numbers, random);
    std::string points = "27\n";
    for (int number = 0; number < 27; ++number) {
      const auto place = std::ranges::find(numbers, number) - numbers.begin();
      points += fmt::format("{} {} {}\n", place % 3, place / 3 % 3, place / 9);
    }
    std::string cells;
    int count = 0;
    // The cubes of a column are all hexahedra, or all pairs of prisms.
    for (const std::size_t column : {0, 1, 3, 4}) {
      using Cells = std::vector<std::vector<std::size_t>>;
      const Cells parts = random() % 2 == 0 ? Cells{{0, 1, 4, 3, 9, 10, 13, 12}}
                                            : Cells{{0, 1, 4, 9, 10, 13}, {0, 4, 3, 9, 13, 12}};
      for (std::size_t i = 0; i < 2 * parts.size(); ++i, ++count) {
        cells += parts.size() == 1 ? "\nHx" : "\nPr";
        for (const std::size_t corner : parts[i / 2])
          cells += fmt::format(" {}", numbers.at(column + 9 * (i % 2) + corner));
      }
    }
    put("a.pts", points);
    return put("a.elem", std::to_string(count) + cells);
  }
};

RC_GTEST_FIXTURE_PROP(AnyMesh, ReadsBackFromEachTextFormat, (unsigned seed)) {
  std::mt19937 random(seed);
  const Mesh mesh = randomTetrahedra(random);
  const std::string nodeCount = std::to_string(mesh.points.size());
  const std::string elementCount = std::to_string(mesh.elements.size());
  const std::size_t first = random() % 2;
  const std::size_t step = std::array<std::size_t, 3>{1, 3, 1'000'000'000}.at(random() % 3);
  const auto saved = [&](const std::string& name, const std::function<void(UntidyText&)>& write) {
    UntidyText text(random);
    write(text);
    return put(name, text.text());
  };
  const std::string carp = saved("a.pts", [&](UntidyText& text) {
    text.row({nodeCount});
    writeNodes(mesh, 0, 0, text);
  });
  saved("a.elem", [&](UntidyText& text) {
    text.row({elementCount});
    writeElements(mesh, 0, 1, "Tt", text);
  });
  const std::string tetgen = saved("a.node", [&](UntidyText& text) {
    text.row({nodeCount, "3", "0", "0"});
    writeNodes(mesh, first, step, text);
  });
  saved("a.ele", [&](UntidyText& text) {
    text.row({elementCount, "4", "0"});
    writeElements(mesh, first, step, "1", text);
  });
  const std::string gmsh = saved("a.msh", [&](UntidyText& text) {
    for (const char* line : {"$MeshFormat", "2.2 0 8", "$EndMeshFormat", "$Nodes", nodeCount.c_str()})
      text.row({line});
    writeNodes(mesh, first, step, text);
    for (const char* line : {"$EndNodes", "$Elements", elementCount.c_str()}) text.row({line});
    writeElements(mesh, first, step, "1 4 2 1 1", text);
    text.row({"$EndElements"});
  });
  for (const std::string& file : {carp, tetgen, gmsh}) RC_ASSERT(isSameMesh(readMesh({file}), mesh));
}

RC_GTEST_FIXTURE_PROP(AnyMesh, CutCellsFillTheirSpaceAndMeetFaceToFace, (unsigned seed)) {
  std::mt19937 random(seed);
  const MeshFile mesh = readMesh({shuffledCubes(random)});
  RC_ASSERT(std::abs(totalSize(mesh, 4) - 8) < 1e-12);
  std::map<std::array<std::int32_t, 4>, int> faces;
  for (const Element& element : mesh.elements) {
    RC_ASSERT(sizeOf(mesh, element) > 0.1);
    for (std::size_t corner = 0; corner < 4; ++corner) {
      auto face = element.nodes;
      face.at(corner) = -1;
      std::ranges::sort(face);
      ++faces[face];
    }
  }
  // Only the two triangles of each of the 24 outer squares have no neighbour.
  RC_ASSERT(std::ranges::count_if(faces, [](const auto& face) { return face.second != 2; }) == 48);
}

RC_GTEST_FIXTURE_PROP(AnyMesh, DamageIsRefusedOrLeavesASoundMesh, ()) {
  for (const std::string name : {"pair.pts", "pair.elem", "pair.node", "pair.ele", "pair-2.msh", "pair-4.msh",
                                 "pair-2-binary.msh", "pair-4-binary.msh"}) {
    for (const char* sound : {"pair.pts", "pair.elem", "pair.node", "pair.ele"}) put(sound, sample(sound));
    const std::string file = put(name, damaged(sample(name)));
    refusalOf([&] { RC_ASSERT(isSoundMesh(readMesh({file}))); });
  }
}

}  // namespace
}  // namespace rotorlab
