#include "gpu/cardiac/measure/wave_front.h"

#include <fmt/core.h>

#include "core/geometry/cube_cases.h"
#include "gpu/runtime/kernel_source.h"

namespace rotorlab {
namespace {

std::vector<cl_int> neighboursOf(const Domain& domain) {
  std::vector<cl_int> neighbours;
  neighbours.reserve(6 * domain.nodeCount());
  for (std::size_t node = 0; node < domain.nodeCount(); ++node) {
    const auto [x, y, z] = domain.indexOf(node);
    for (const NodeIndex next : {NodeIndex{x - 1, y, z},
                                 {x + 1, y, z},
                                 {x, y - 1, z},
                                 {x, y + 1, z},
                                 {x, y, z - 1},
                                 {x, y, z + 1}}) {
      neighbours.push_back(domain.nodeAt(next));
    }
  }
  return neighbours;
}

std::vector<cl_int> tetrahedraOf(const Mesh& mesh) {
  std::vector<cl_int> nodes;
  for (Element element : mesh.elements) {
    if (element.size() != 4) continue;
    std::ranges::sort(element.nodes);
    nodes.insert(nodes.end(), element.nodes.begin(), element.nodes.end());
  }
  return nodes;
}

/// From the lowest corner of the mesh's box.
std::vector<float> offsetsOf(const IndexedMesh& mesh) {
  const Point low = mesh.bounds().low;
  std::vector<float> offsets;
  for (const Point point : mesh.points) {
    for (const double part : {point.x - low.x, point.y - low.y, point.z - low.z})
      offsets.push_back(static_cast<float>(part));
  }
  return offsets;
}

}  // namespace

WaveFront::WaveFront(std::shared_ptr<const Domain> domain, std::shared_ptr<Device> device)
    : domain_(std::move(domain)),
      device_(std::move(device)),
      queue_(device_->makeQueue()),
      kernel_(
          device_->program(
              kernelFiles({"runtime/arithmetic", "cardiac/measure/winding", "cardiac/measure/mesh_rotors",
                           domain_->mesh ? "cardiac/measure/mesh_front" : "cardiac/measure/wave_front"}),
              fmt::format("{} -DCASE_LENGTH={}", arithmeticOptions(false, KernelShape::Gpu), cubeCaseLength)),
          "findFront"),
      nodes_(
          Buffer<cl_int>::of(queue_, domain_->mesh ? tetrahedraOf(*domain_->mesh) : neighboursOf(*domain_))),
      counts_(queue_, 2) {
  if (domain_->mesh) {
    points_ = Buffer<float>::of(queue_, offsetsOf(*domain_->mesh));
    itemCount_ = static_cast<std::size_t>(std::ranges::count(domain_->mesh->elements, 4U, &Element::size));
  } else {
    places_ = Buffer<cl_uint>::of(queue_, domain_->placeOfNode);
    cases_ = Buffer<cl_uchar>::of(queue_, cubeCases());
    itemCount_ = domain_->nodeCount();
  }
}

Interior WaveFront::find(const Field& potential, const Field& lag, double level) {
  const auto floatsOf = [](int items) { return 6 * static_cast<std::size_t>(items); };
  const cl::Buffer now = residentOn(*device_, queue_, potential, stagedPotential_);
  const cl::Buffer before = residentOn(*device_, queue_, lag, stagedLag_);
  const Grid& grid = domain_->grid;
  const std::size_t group = std::min<std::size_t>(64, kernel_.largestGroup(device_->handle()));
  while (true) {
    const auto triangles = triangles_.take(queue_, floatsOf(cornerRoom_));
    const auto segments = segments_.take(queue_, floatsOf(segmentRoom_));
    counts_.clear(queue_);
    const auto launchWith = [&](const auto&... shape) {
      kernel_.launch(queue_, cl::NDRange((itemCount_ + group - 1) / group * group), cl::NDRange(group),
                     triangles->memory(), segments->memory(), counts_.memory(), now, before, nodes_.memory(),
                     shape..., static_cast<float>(level), cornerRoom_, segmentRoom_);
    };
    if (domain_->mesh) {
      launchWith(points_.memory(), static_cast<int>(itemCount_));
    } else {
      launchWith(places_.memory(), cases_.memory(), static_cast<int>(itemCount_), grid.nx, grid.ny,
                 static_cast<float>(grid.spacing));
    }
    const std::vector<cl_int> found = counts_.read(queue_, 2);
    if (found[0] <= cornerRoom_ && found[1] <= segmentRoom_) {
      return {finishField(device_, queue_, triangles, floatsOf(found[0])),
              finishField(device_, queue_, segments, floatsOf(found[1]))};
    }
    cornerRoom_ = std::max(cornerRoom_, found[0] + found[0] / 2);
    segmentRoom_ = std::max(segmentRoom_, 2 * found[1]);
  }
}

}  // namespace rotorlab
