#pragma once

#include <algorithm>
#include <map>

#include "core/cardiac/stepping/tissue_solver.h"
#include "gpu/runtime/opencl.h"

namespace rotorlab {

/// The nodes of stimuli on a device. Each list is sent once, and gives up its buffer when its stimulus has
/// gone.
class NodeLists {
 public:
  struct OnDevice {
    Buffer<cl_int> nodes;
    int count = 0;
  };

  /// `ownNumber` gives a node's number on the device, or a negative one if the device does not step it.
  template <typename OwnNumber>
  const OnDevice& of(const cl::CommandQueue& queue, const NodeList& nodes, OwnNumber ownNumber) {
    if (const auto kept = lists_.find(nodes); kept != lists_.end()) return kept->second;
    std::vector<cl_int> own;
    for (const std::int32_t node : *nodes) {
      if (const cl_int number = ownNumber(node); number >= 0) own.push_back(number);
    }
    // A heart has new lists at every tick, and a graphics card is slow to allocate. So an old buffer serves
    // again.
    OnDevice list{.count = static_cast<int>(own.size())};
    const auto old = std::ranges::find_if(lists_, [](const auto& entry) { return entry.first.expired(); });
    if (old != lists_.end()) list.nodes = std::move(lists_.extract(old).mapped().nodes);
    if (list.nodes.size() <= own.size())
      list.nodes = Buffer<cl_int>::unfilled(queue, own.size() + own.size() / 4 + 1);
    list.nodes.write(queue, own);
    return lists_[nodes] = std::move(list);
  }

 private:
  std::map<std::weak_ptr<const std::vector<std::int32_t>>, OnDevice, std::owner_less<>> lists_;
};

}  // namespace rotorlab
