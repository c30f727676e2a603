#pragma once

#include "app/render/common/camera.h"
#include "gpu/tree/tree_layout.h"

namespace rotorlab {

/// Where a tree lies in a picture, drawn as a pedigree or as nested boxes. Compartment n is the node (n, 0,
/// 0).
class TreeCamera final : public Camera {
 public:
  TreeCamera(std::shared_ptr<const Tree> tree, View view, Size picture, double scale);

  const Box& frame() const override { return frame_; }
  double pixelsPerUnit() const override { return 0; }
  Pixel pixelOf(Point point) const override;
  std::optional<NodeIndex> nodeAt(Pixel pixel) const override;
  Point placeOf(NodeIndex node) const override { return {static_cast<double>(node.x)}; }
  std::string readout(NodeIndex node, const Frame& frame) const override;
  View zoomedAt(Pixel pixel, double zoom) const override;
  View dragged(Gesture /*gesture*/, Pixel from, Pixel to) const override {
    return viewWith(sharesAt(from), to, view_.zoom);
  }

  /// If false it shows nested boxes, as it also does when the pedigree was too large to keep.
  bool showsPedigree() const { return showsPedigree_; }
  TreePlacement placement(double phase) const;

  Box boxOf(std::uint32_t compartment) const;
  double acrossOf(const Branch& branch) const;
  double heightOf(double row) const;
  double pixelsALeaf() const {
    return whole().size().x / static_cast<double>(tree_->pedigree->branchOfLeaf.size());
  }

 private:
  /// What the tree covers when all of it is in view, and what it covers now.
  Box room() const;
  Box whole() const;
  Pixel sharesAt(Pixel pixel) const { return (pixel - whole().low) / whole().size(); }
  View viewWith(Pixel shares, Pixel pixel, double zoom) const;

  std::shared_ptr<const Tree> tree_;
  View view_;
  double scale_;
  bool showsPedigree_;
  Box frame_;
};

}  // namespace rotorlab
