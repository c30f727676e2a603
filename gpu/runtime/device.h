#pragma once

#include <map>
#include <mutex>

#include "gpu/runtime/devices.h"
#include "gpu/runtime/opencl.h"

namespace rotorlab {

/// An OpenCL device with its context and compiled programs. Any thread may use it.
class Device {
 public:
  Device(DeviceInfo info, const std::optional<GlContext>& gl,
         std::vector<std::shared_ptr<Device>> partners = {}, std::shared_ptr<Team> team = nullptr);

  const DeviceInfo& info() const { return info_; }
  const cl::Device& handle() const { return device_; }
  const cl::Context& context() const { return context_; }
  bool wasOpenedWithGl() const { return withGl_; }

  /// The devices with which this one is to split a run.
  const std::vector<std::shared_ptr<Device>>& partners() const { return partners_; }

  /// The ranks with which it is to split a run; null if there are none.
  const std::shared_ptr<Team>& team() const { return team_; }
  bool isAlone() const { return partners_.empty() && !team_; }

  cl::CommandQueue makeQueue() const;

  /// For reading results without waiting behind a solver's work.
  const cl::CommandQueue& displayQueue() const { return displayQueue_; }

  /// From memory, from the cache on disk, or else from the compiler. Throws RunError with its log.
  cl::Program program(const std::string& source, const std::string& options);

 private:
  bool openWithGl(const GlContext& gl);

  DeviceInfo info_;
  std::vector<std::shared_ptr<Device>> partners_;
  std::shared_ptr<Team> team_;
  cl::Device device_;
  cl::Context context_;
  bool withGl_ = false;
  cl::CommandQueue displayQueue_;
  std::mutex programsMutex_;
  std::map<std::string, cl::Program> programs_;
};

}  // namespace rotorlab
