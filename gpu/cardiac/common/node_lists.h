#pragma once

#include <map>

#include "core/cardiac/stepping/tissue_solver.h"
#include "gpu/runtime/opencl.h"

namespace rotorlab {

/// The nodes of stimuli on a device. Each list is sent once, and dropped when its stimulus has gone.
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
    std::erase_if(lists_, [](const auto& entry) { return entry.first.expired(); });
    std::vector<cl_int> own;
    for (const std::int32_t node : *nodes) {
      if (const cl_int number = ownNumber(node); number >= 0) own.push_back(number);
    }
    return lists_[nodes] = {Buffer<cl_int>::of(queue, own), static_cast<int>(own.size())};
  }

 private:
  std::map<std::weak_ptr<const std::vector<std::int32_t>>, OnDevice, std::owner_less<>> lists_;
};

}  // namespace rotorlab
