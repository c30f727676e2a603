#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace rotorlab {

inline constexpr std::uint32_t noIndex = 0xffffffff;

/// A compartment. Compartments are listed depth first, so each is followed by all that it contains.
struct TreeNode {
  std::uint32_t parent = noIndex;
  std::uint32_t size = 1;      ///< Counts the compartment and all that it contains.
  std::uint32_t rank = 0;      ///< Its position among its parent's children.
  std::uint32_t siblings = 1;  ///< How many children its parent has.
  std::uint32_t depth = 0;
};

/// Which compartment contains which, now and before the last change.
struct Hierarchy {
  std::vector<TreeNode> now;
  std::vector<TreeNode> before;
  std::vector<std::uint32_t> origins;  ///< For each entry of `now`, the entry of `before` that it came from.
};

/// A branch of the pedigree: one compartment, from the row of its birth to the row in which it divided or
/// vanished.
struct Branch {
  std::uint32_t parent = noIndex;
  std::uint32_t born = 0;
  std::uint32_t ended = noIndex;   ///< The first row without it.
  std::uint32_t living = noIndex;  ///< Its compartment; or if it has ended, its first living descendant.
  std::uint32_t first = 0;         ///< The first of the leaves below it.
  std::uint32_t width = 0;         ///< The number of those leaves.
  std::uint32_t firstBefore =
      0;  ///< The same two before the last row, for animation. A new branch has its parent's.
  std::uint32_t widthBefore = 0;
  std::uint32_t tint = noIndex;  ///< The category with which it was born.
  std::uint32_t hasVanished = 0;
};

/// The history of divisions. It has a row for the start, and a row for each step in which a compartment
/// divided or vanished.
struct Pedigree {
  std::vector<Branch> branches;  ///< Parents come before their children.
  std::vector<std::uint32_t> rowSteps;
  std::vector<std::uint32_t> branchOfLeaf;
  std::vector<std::uint32_t> branchOfLiving;
  std::uint32_t leavesBefore = 0;
};

/// Compartments that contain one another and divide. A field has a value for each compartment.
struct Tree {
  struct Caption {
    std::string tag;
    std::string contents;
  };

  std::shared_ptr<const Hierarchy> hierarchy;
  std::shared_ptr<const Pedigree> pedigree;  ///< Null if it has grown too large to keep.
  bool hasJustChanged = false;
  bool tintsBranches = false;  ///< Branch::tint is a category of the field that is shown.
  std::uint32_t picked = noIndex;
  std::map<std::uint32_t, Caption> captions;
};

}  // namespace rotorlab
