#pragma once

#include <algorithm>
#include <fstream>

#include "core/geometry/vectors.h"
#include "core/support/errors.h"
#include "core/support/files.h"
#include "lib/formats/mesh/mesh_files.h"
#include "tests/support/fixtures.h"

namespace rotorlab {

class MeshFolder : public ::testing::Test {
 protected:
  /// The content of a file in tests/data/meshes.
  static std::string sample(const std::string& name) { return readFile("tests/data/meshes/" + name); }

  static std::string with(std::string text, const std::string& from, const std::string& to) {
    return text.replace(text.find(from), from.size(), to);
  }

  /// A gzip file of one block that is stored as it is.
  static std::string gzipped(const std::string& bytes) {
    std::uint32_t checksum = ~0U;
    for (const unsigned char byte : bytes) {
      checksum ^= byte;
      for (int bit = 0; bit < 8; ++bit) checksum = (checksum >> 1) ^ ((checksum & 1) * 0xEDB88320);
    }
    const auto size = static_cast<std::uint16_t>(bytes.size());
    return std::string("\x1F\x8B\x08\0\0\0\0\0\0\3\1", 11) + bytesOfValue(size) +
           bytesOfValue(static_cast<std::uint16_t>(~size)) + bytes + bytesOfValue(~checksum) +
           bytesOfValue(std::uint32_t{size});
  }

  template <typename Value>
  static std::string bytesOfValue(Value value) {
    return {reinterpret_cast<const char*>(&value), sizeof(value)};
  }

  std::string put(const std::string& name, const std::string& bytes) const {
    std::ofstream(folder_ / name, std::ios::binary) << bytes;
    return folder_ / name;
  }

  MeshFile meshFrom(const std::string& name, const std::string& bytes) const {
    return readMesh({put(name, bytes)});
  }

  std::string meshRefusal(const std::string& name, const std::string& bytes) const {
    return refusalOf([&] { meshFrom(name, bytes); });
  }

  static const MeshArray& arrayIn(const MeshFile& mesh, const std::string& name) {
    return mesh.arrays.at(static_cast<std::size_t>(std::ranges::find(mesh.arrays, name, &MeshArray::name) -
                                                   mesh.arrays.begin()));
  }

  static auto hasNotice(const std::string& part) { return ::testing::Contains(HasSubstr(part)); }

  /// The length, the area or the volume.
  static double sizeOf(const Mesh& mesh, const Element& element) {
    const auto edge = [&](std::size_t corner) {
      return vectorOf(mesh.points.at(element.node(corner))) - vectorOf(mesh.points.at(element.node(0)));
    };
    if (element.size() == 2) return glm::length(edge(1));
    const glm::dvec3 normal = glm::cross(edge(1), edge(2));
    return element.size() == 3 ? glm::length(normal) / 2 : std::abs(glm::dot(normal, edge(3))) / 6;
  }

  static double totalSize(const Mesh& mesh, std::size_t corners) {
    double sum = 0;
    for (const Element& element : mesh.elements) sum += element.size() == corners ? sizeOf(mesh, element) : 0;
    return sum;
  }

 private:
  TemporaryFolder folder_;
};

}  // namespace rotorlab
