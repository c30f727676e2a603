#include "core/psystem/division_history.h"
#include "core/simulation/record_table.h"

#include <algorithm>
#include <utility>

namespace rotorlab::psystem {
namespace {

std::vector<TreeNode> treeNodesOf(const std::vector<Descent>& descents) {
  std::vector<TreeNode> nodes(descents.size());
  std::vector<Id> children(descents.size());
  for (std::size_t i = 0; i < nodes.size(); ++i)
    nodes[i] = {descents[i].parent, descents[i].size, i == 0 ? 0 : children[descents[i].parent]++};
  for (std::size_t i = 1; i < nodes.size(); ++i) {
    nodes[i].siblings = children[nodes[i].parent];
    nodes[i].depth = nodes[nodes[i].parent].depth + 1;
  }
  return nodes;
}

/// Gives each branch that exists at `lastRow` its span of leaves, and returns the number of leaves.
Id spanLeaves(std::vector<Branch>& branches, Id lastRow, Id Branch::* first, Id Branch::* width) {
  const auto count = static_cast<std::size_t>(std::ranges::upper_bound(branches, lastRow, {}, &Branch::born) -
                                              branches.begin());
  for (std::size_t i = count; i-- > 0;) {
    branches[i].*width = std::max(branches[i].*width, 1U);
    if (branches[i].parent != noIndex) branches[branches[i].parent].*width += branches[i].*width;
  }
  std::vector<Id> next(count);
  Id leaves = 0;
  for (std::size_t i = 0; i < count; ++i) {
    Id& cursor = branches[i].parent == noIndex ? leaves : next[branches[i].parent];
    next[i] = branches[i].*first = cursor;
    cursor += branches[i].*width;
  }
  return leaves;
}

auto descentTable(std::string name) {
  return recordTable<Id>(std::move(name), {"origin", "cause", "parent", "size"},
                         [](auto& row) { return std::tie(row.origin, row.cause, row.parent, row.size); });
}

auto lifeTable() {
  return recordTable<Id>("divisions/lives", {"parent", "born_row", "end_row", "cause"},
                         [](auto& row) { return std::tie(row.parent, row.bornRow, row.endRow, row.cause); });
}

}  // namespace

DivisionHistory::DivisionHistory(const System& system) : system_(&system), lives_(system.start.size()) {
  for (const Compartment& membrane : system.start) {
    lifeOf_.push_back(static_cast<Id>(descents_.size()));
    descents_.push_back({lifeOf_.back(), none, membrane.parent, membrane.size});
  }
  descentsBefore_ = descents_;
}

void DivisionHistory::note(std::uint32_t step, std::vector<Descent> descents) {
  constexpr std::size_t mostLives = 10'000'000;
  if (descents.empty()) return;
  descentsBefore_ = std::exchange(descents_, std::move(descents));
  lastChange_ = step;
  hierarchy_.reset();
  pedigree_.reset();
  if (lives_.size() + descents_.size() > mostLives) lives_ = {};
  if (lives_.empty()) return;

  const auto row = static_cast<Id>(rowSteps_.size());
  rowSteps_.push_back(step);
  std::vector<Id> heirs(lifeOf_.size());
  for (const Descent& descent : descents_) ++heirs[descent.origin];
  for (std::size_t origin = 0; origin < heirs.size(); ++origin) {
    if (heirs[origin] != 1) lives_[lifeOf_[origin]].endRow = row;
  }
  std::vector<Id> lifeOf;
  lifeOf.reserve(descents_.size());
  for (const Descent& descent : descents_) {
    const bool isNew = heirs[descent.origin] > 1;
    lifeOf.push_back(isNew ? static_cast<Id>(lives_.size()) : lifeOf_[descent.origin]);
    if (isNew) lives_.push_back({lifeOf_[descent.origin], row, none, descent.cause});
  }
  lifeOf_ = std::move(lifeOf);
}

Id DivisionHistory::heirOf(Id origin) const {
  const auto found = std::ranges::find(descents_, origin, &Descent::origin);
  return found == descents_.end() ? none : static_cast<Id>(found - descents_.begin());
}

std::vector<DivisionHistory::Birth> DivisionHistory::lineageOf(Id membrane) const {
  std::vector<Birth> births;
  for (Id life = lives_.empty() ? none : lifeOf_[membrane]; life != none && lives_[life].parent != none;
       life = lives_[life].parent)
    births.push_back({rowSteps_[lives_[life].bornRow], lives_[life].cause});
  std::ranges::reverse(births);
  return births;
}

std::shared_ptr<const Hierarchy> DivisionHistory::hierarchy() {
  if (hierarchy_) return hierarchy_;
  Hierarchy made{treeNodesOf(descents_), treeNodesOf(descentsBefore_), std::vector<Id>(descents_.size())};
  std::ranges::transform(descents_, made.origins.begin(), &Descent::origin);
  return hierarchy_ = std::make_shared<Hierarchy>(std::move(made));
}

std::shared_ptr<const Pedigree> DivisionHistory::pedigree() {
  if (pedigree_ || lives_.empty()) return pedigree_;
  Pedigree made{.rowSteps = rowSteps_, .branchOfLiving = lifeOf_};
  std::vector<Branch>& branches = made.branches;
  branches.reserve(lives_.size());
  for (const Life& life : lives_) {
    const Id tint = life.cause == none || system_->isCooperative()
                        ? noIndex
                        : static_cast<Id>(system_->rules[life.cause / 2].charges.at(life.cause % 2));
    branches.push_back({.parent = life.parent,
                        .born = life.bornRow,
                        .ended = life.endRow,
                        .tint = tint,
                        .hasVanished = life.endRow == none ? 0U : 1U});
    if (life.parent != none) branches[life.parent].hasVanished = 0;
  }
  for (Id membrane = 0; membrane < lifeOf_.size(); ++membrane) {
    for (Id branch = lifeOf_[membrane]; branch != noIndex && branches[branch].living == noIndex;
         branch = branches[branch].parent)
      branches[branch].living = membrane;
  }
  const auto lastRow = static_cast<Id>(rowSteps_.size() - 1);
  made.branchOfLeaf.resize(spanLeaves(branches, lastRow, &Branch::first, &Branch::width));
  made.leavesBefore =
      spanLeaves(branches, std::max(lastRow, 1U) - 1, &Branch::firstBefore, &Branch::widthBefore);
  for (Id index = 0; index < branches.size(); ++index) {
    Branch& branch = branches[index];
    if (branch.ended == noIndex || branch.hasVanished != 0) made.branchOfLeaf[branch.first] = index;
    if (branch.widthBefore != 0) continue;
    branch.firstBefore = branches[branch.parent].firstBefore;
    branch.widthBefore = branches[branch.parent].widthBefore;
  }
  return pedigree_ = std::make_shared<Pedigree>(std::move(made));
}

void DivisionHistory::save(Snapshot& snapshot) const {
  descentTable("divisions/descents").put(snapshot, descents_);
  descentTable("divisions/descents_before").put(snapshot, descentsBefore_);
  snapshot.put("divisions/last_change", std::vector{lastChange_});
  lifeTable().put(snapshot, lives_);
  snapshot.put("divisions/life_of", lifeOf_);
  snapshot.put("divisions/rows", rowSteps_);
}

void DivisionHistory::restore(const Snapshot& snapshot) {
  descents_ = descentTable("divisions/descents").get<Descent>(snapshot);
  descentsBefore_ = descentTable("divisions/descents_before").get<Descent>(snapshot);
  lastChange_ = snapshot.get<std::uint32_t>("divisions/last_change")[0];
  lives_ = lifeTable().get<Life>(snapshot);
  lifeOf_ = snapshot.get<Id>("divisions/life_of");
  rowSteps_ = snapshot.get<std::uint32_t>("divisions/rows");
  hierarchy_.reset();
  pedigree_.reset();
}

}  // namespace rotorlab::psystem
