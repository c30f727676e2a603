#include "gpu/tree/tree_layout.h"

#include <numeric>

#include "gpu/runtime/device_field.h"
#include "gpu/runtime/kernel_source.h"

namespace rotorlab {
namespace {

/// As in tree_layout.cl.
struct Ruler {
  Ruler(const TreePlacement& placement, double leaves)
      : middle(static_cast<cl_uint>(placement.middle * leaves)),
        fraction(static_cast<float>(placement.middle * leaves - middle)),
        pixels(static_cast<float>(placement.span / leaves)) {}

  cl_uint middle;
  float fraction;
  float pixels;
  float unused = 0;
};

}  // namespace

struct TreeLayout::Parts {
  template <typename... More>
  std::shared_ptr<const Field> layOut(Kernel& kernel, std::size_t count, const Field& values,
                                      const TreePlacement& placement, const More&... more) {
    constexpr std::size_t group = 32;
    const std::size_t run = std::bit_ceil(count / (device->info().isGpu ? 16'384 : 512) + 1);
    const std::size_t items = (count + run - 1) / run;
    if (runs.size() <= items) runs = Buffer<cl_uint>(queue, 2 * items + 1);
    const cl::Buffer resident = residentOn(*device, queue, values, staging);
    const auto launch = [&](const cl::Buffer& shapes, cl_uint writes) {
      kernel.launch(queue, roundedUp(items, group), group, shapes, runs.memory(), writes,
                    static_cast<cl_uint>(count), static_cast<cl_uint>(run), resident,
                    Reals(false, {placement.width, placement.height, placement.scale, placement.phase}),
                    more...);
    };
    launch(runs.memory(), 0);
    std::vector<cl_uint> firsts = runs.read(queue, items + 1);
    std::exclusive_scan(firsts.begin(), firsts.end(), firsts.begin(), 0U);
    runs.write(queue, firsts);
    const std::size_t floats = floatsAShape * firsts.back();
    const auto shapes = pool.take(queue, std::bit_ceil(floats + floatsAShape));
    launch(shapes->memory(), 1);
    return finishField(device, queue, shapes, floats);
  }

  std::shared_ptr<Device> device;
  cl::CommandQueue queue = device->makeQueue();
  cl::Program program = device->program(kernelFiles({"tree/tree_layout"}), "-w");
  Kernel boxKernel{program, "layOutBoxes"};
  Kernel branchKernel{program, "layOutBranches"};
  std::shared_ptr<const Hierarchy> hierarchy;
  std::shared_ptr<const Pedigree> pedigree;
  Buffer<TreeNode> treeNodes;
  Buffer<TreeNode> treeNodesBefore;
  Buffer<cl_uint> origins;
  Buffer<Branch> branches;
  Buffer<cl_uint> runs;
  Buffer<float> staging;
  FieldPool pool;
};

TreeLayout::TreeLayout(std::shared_ptr<Device> device)
    : parts_(std::make_unique<Parts>(Parts{std::move(device)})) {}

TreeLayout::~TreeLayout() = default;

std::shared_ptr<const Field> TreeLayout::boxesOf(const Tree& tree, const Field& values,
                                                 const TreePlacement& placement) {
  Parts& parts = *parts_;
  if (parts.hierarchy != tree.hierarchy) {
    parts.treeNodes = Buffer<TreeNode>::of(parts.queue, tree.hierarchy->now);
    parts.treeNodesBefore = Buffer<TreeNode>::of(parts.queue, tree.hierarchy->before);
    parts.origins = Buffer<cl_uint>::of(parts.queue, tree.hierarchy->origins);
    parts.hierarchy = tree.hierarchy;
  }
  const auto [left, bottom, width, height] = placement.skin;
  return parts.layOut(parts.boxKernel, tree.hierarchy->now.size(), values, placement,
                      parts.treeNodes.memory(), parts.treeNodesBefore.memory(), parts.origins.memory(),
                      Reals(false, {left, bottom, width, height}));
}

std::shared_ptr<const Field> TreeLayout::pedigreeOf(const Tree& tree, const Field& values,
                                                    const TreePlacement& placement) {
  Parts& parts = *parts_;
  const Pedigree& pedigree = *tree.pedigree;
  if (parts.pedigree != tree.pedigree) {
    parts.branches = Buffer<Branch>::of(parts.queue, pedigree.branches);
    parts.pedigree = tree.pedigree;
  }
  const auto leaves = static_cast<double>(pedigree.branchOfLeaf.size());
  const cl_uint stride = std::bit_ceil(static_cast<cl_uint>(placement.scale * leaves / placement.span) + 1);
  return parts.layOut(
      parts.branchKernel, pedigree.branches.size(), values, placement, parts.branches.memory(),
      Ruler(placement, leaves), Ruler(placement, pedigree.leavesBefore),
      Reals(false, {placement.top, placement.bottom, static_cast<double>(pedigree.rowSteps.size() - 1), 0}),
      stride, static_cast<cl_uint>(tree.tintsBranches));
}

}  // namespace rotorlab
