#include "app/render/tree/tree_camera.h"

#include <fmt/core.h>
#include <algorithm>
#include <bit>
#include <glm/common.hpp>

namespace rotorlab {
namespace {

Box partOf(const Box& outer, Pixel low, Pixel size) {
  return {outer.low + low * outer.size(), outer.low + (low + size) * outer.size()};
}

/// As in tree_layout.cl.
double reachOf(std::uint32_t siblings) {
  double unused = 0;
  double part = 1;
  bool isFirst = true;
  for (auto bit = std::bit_width(siblings - 1); bit-- > 0; isFirst = !isFirst) {
    const bool isSet = ((siblings - 1) >> bit & 1U) != 0;
    if (!isFirst && isSet) break;
    if (isFirst) part /= 2;
    if (isFirst && !isSet) unused += part;
  }
  return 1 - unused;
}

/// As cellOf in tree_layout.cl.
Box cellIn(const Box& parent, const TreeNode& treeNode, std::uint32_t mergedBits = 0) {
  int axis = treeNode.depth % 2 == 1 ? 0 : 1;
  Pixel size(1);
  size[axis] /= reachOf(treeNode.siblings);
  Pixel corner(0);  // From the upper left.
  for (std::uint32_t bit = std::bit_width(treeNode.siblings - 1); bit-- > mergedBits; axis = 1 - axis) {
    size[axis] /= 2;
    corner[axis] += size[axis] * (treeNode.rank >> bit & 1U);
  }
  size = glm::min(size, 1.0 - corner);
  return partOf(partOf(parent, {0.04, 0.04}, {0.92, 0.78}), {corner.x, 1 - corner.y - size.y}, size);
}

Box insetOf(const Box& cell) {
  return partOf(cell, Pixel(0.05), Pixel(0.9));
}

}  // namespace

TreeCamera::TreeCamera(std::shared_ptr<const Tree> tree, View view, Size picture, double scale)
    : tree_(std::move(tree)),
      view_(std::move(view)),
      scale_(scale),
      showsPedigree_(view_.look == View::Look::Pedigree && tree_->pedigree),
      frame_(roomIn(picture, scale, view_)) {
  // The steps are written to the left of a pedigree, and no scale bar under anything. A compact view has left
  // no room for one.
  frame_.low += glm::round(
      Pixel(showsPedigree_ && view_.showsScale ? 44 : 0, view_.showsScale && !view_.isCompact ? -22 : 0) *
      scale);
  frame_.high = glm::max(frame_.high, frame_.low + std::round(60 * scale));
}

Box TreeCamera::room() const {
  if (!showsPedigree_) return {frame_.low + scale_, frame_.high - scale_};
  return {frame_.low + Pixel(0, 40 * scale_), frame_.high - Pixel(0, 6 * scale_)};
}

Box TreeCamera::whole() const {
  const Pixel size = room().size() * Pixel(view_.zoom, showsPedigree_ ? 1 : view_.zoom);
  const Pixel low = room().middle() - size * Pixel(view_.centre.x, showsPedigree_ ? 0.5 : view_.centre.y);
  return {low, low + size};
}

TreePlacement TreeCamera::placement(double phase) const {
  const Box all = whole();
  const Pixel low = all.low - frame_.low;
  return {frame_.size().x,
          frame_.size().y,
          scale_,
          tree_->hasJustChanged ? phase : 1,
          {low.x, low.y, all.size().x, all.size().y},
          view_.centre.x,
          all.size().x,
          low.y + all.size().y,
          low.y};
}

Box TreeCamera::boxOf(std::uint32_t compartment) const {
  const std::vector<TreeNode>& treeNodes = tree_->hierarchy->now;
  std::vector<std::uint32_t> way;
  for (; compartment != 0; compartment = treeNodes[compartment].parent) way.push_back(compartment);
  Box box = whole();
  for (; !way.empty(); way.pop_back()) box = insetOf(cellIn(box, treeNodes[way.back()]));
  return box;
}

double TreeCamera::acrossOf(const Branch& branch) const {
  return whole().low.x + (branch.first + branch.width / 2.0) * pixelsALeaf();
}

double TreeCamera::heightOf(double row) const {
  return glm::mix(room().high.y, room().low.y,
                  (row + 0.5) / (static_cast<double>(tree_->pedigree->rowSteps.size()) - 0.5));
}

Pixel TreeCamera::pixelOf(Point point) const {
  const auto compartment = static_cast<std::uint32_t>(point.x);
  if (showsPedigree_)
    return {acrossOf(tree_->pedigree->branches[tree_->pedigree->branchOfLiving[compartment]]), room().low.y};
  // The top of a box is never covered by its children.
  return partOf(boxOf(compartment), {0.5, 0.9}, Pixel(0)).low;
}

std::optional<NodeIndex> TreeCamera::nodeAt(Pixel pixel) const {
  const auto nodeFor = [](std::uint32_t index) {
    return index == noIndex ? std::nullopt : std::optional(NodeIndex{static_cast<int>(index)});
  };
  if (showsPedigree_) {
    const Pedigree& pedigree = *tree_->pedigree;
    const double leaf = (pixel.x - whole().low.x) / pixelsALeaf();
    if (leaf < 0 || leaf >= static_cast<double>(pedigree.branchOfLeaf.size())) return std::nullopt;
    return nodeFor(pedigree.branches[pedigree.branchOfLeaf[static_cast<std::size_t>(leaf)]].living);
  }
  const std::vector<TreeNode>& treeNodes = tree_->hierarchy->now;
  Box box = whole();
  std::uint32_t found = box.contains(pixel) ? 0 : noIndex;
  for (std::uint32_t child = 1; found != noIndex && child < found + treeNodes[found].size;) {
    const TreeNode& treeNode = treeNodes[child];
    const Box cell = cellIn(box, treeNode);
    if ((cell.size().x < 20 * scale_ ? cell : insetOf(cell)).contains(pixel)) {
      box = insetOf(cell);
      found = child++;
      continue;
    }
    // Among leaves, a block that misses the pixel is passed over whole.
    constexpr std::uint32_t blockBits = 8;
    constexpr std::uint32_t block = 1U << blockBits;
    const bool skipsBlock = treeNode.rank % block == 0 && treeNodes[found].size == treeNode.siblings + 1 &&
                            !cellIn(box, treeNode, blockBits).contains(pixel);
    child += skipsBlock ? block : treeNode.size;
  }
  return nodeFor(found);
}

View TreeCamera::zoomedAt(Pixel pixel, double zoom) const {
  constexpr double largestBoxZoom = 4000;  // At a higher zoom, single precision makes boxes jitter.
  const double closest =
      showsPedigree_ ? static_cast<double>(tree_->pedigree->branchOfLeaf.size()) / 2 : largestBoxZoom;
  return viewWith(sharesAt(pixel), pixel,
                  std::clamp(zoom, 1.0, std::clamp(closest, 1.0, View::largestTreeZoom)));
}

View TreeCamera::viewWith(Pixel shares, Pixel pixel, double zoom) const {
  const Pixel centre =
      glm::clamp(shares - (pixel - room().middle()) / (room().size() * zoom), 0.5 / zoom, 1 - 0.5 / zoom);
  View view = view_;
  view.zoom = zoom;
  view.centre = {centre.x, showsPedigree_ ? 0.5 : centre.y};
  return view;
}

std::string TreeCamera::readout(NodeIndex node, const Frame& frame) const {
  const float value = frame.field->at(static_cast<std::size_t>(node.x));
  const std::vector<std::string>& names = frame.info.categories;
  return fmt::format(
      "Membrane {}. {}: {}", node.x, frame.info.label,
      names.empty() ? fmt::format("{:.7g}", value) : names.at(static_cast<std::size_t>(value)));
}

}  // namespace rotorlab
