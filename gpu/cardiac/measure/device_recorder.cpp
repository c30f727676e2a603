#include "gpu/cardiac/measure/device_recorder.h"

#include <fmt/format.h>
#include <map>
#include <numeric>

#include "gpu/runtime/device.h"
#include "gpu/runtime/device_field.h"
#include "gpu/runtime/kernel_source.h"

namespace rotorlab {
namespace {

class DeviceRecorder final : public Recorder {
 public:
  explicit DeviceRecorder(std::shared_ptr<Device> device)
      : device_(std::move(device)), queue_(device_->makeQueue()) {}

  void writeTimings(const std::vector<float>& timings) override {
    timings_ = Buffer<float>::of(queue_, timings);
  }

  std::vector<float> readTimings(Array first, std::size_t arrays) override {
    const std::size_t nodes = timings_.size() / ArrayCount;
    return timings_.read(queue_, arrays * nodes, first * nodes);
  }

  void setRepolarisedLevels(const std::vector<float>& levels) override {
    hasLevels_ = !levels.empty();
    levels_ = hasLevels_ ? Buffer<float>::of(queue_, levels) : Buffer<float>();
  }

  void updateTimings(const Field& potential, const Field& activation, const Step& step) override {
    launch("timeCrossings", potential.size(), timings_.memory(), resident(potential),
           residentOn(*device_, queue_, activation, stagedActivation_),
           (hasLevels_ ? levels_ : timings_).memory(), static_cast<cl_int>(hasLevels_),
           static_cast<cl_uint>(potential.size()), step);
  }

  void writeSpectra(const std::vector<std::uint8_t>& samples, const std::vector<float>& sums) override {
    samples_ = Buffer<std::uint8_t>::of(queue_, samples);
    sums_ = Buffer<float>::of(queue_, sums);
  }

  std::pair<std::vector<std::uint8_t>, std::vector<float>> readSpectra() override {
    return {samples_.read(queue_, samples_.size()), sums_.read(queue_, sums_.size())};
  }

  void accumulateSpectra(const Field& potential, int slot) override {
    launch("gatherSample", potential.size(), samples_.memory(), sums_.memory(), resident(potential),
           static_cast<cl_uint>(potential.size()), slot);
  }

  std::vector<float> dominantFrequencies(int oldestSlot) override {
    const auto frequencies = Buffer<float>::unfilled(queue_, sums_.size());
    launch("findFrequencies", sums_.size(), frequencies.memory(), samples_.memory(),
           static_cast<cl_uint>(sums_.size()), oldestSlot);
    return frequencies.read(queue_, sums_.size());
  }

  void setLead(std::size_t lead, const std::vector<float>& weights) override {
    leads_[lead] = Buffer<float>::of(queue_, weights);
  }

  double readLead(std::size_t lead, const Field& potential, float reference) override {
    constexpr std::size_t parts = 4096;
    if (partialSums_.size() != parts) partialSums_ = Buffer<float>(queue_, parts);
    launch("sumLead", parts, partialSums_.memory(), leads_.at(lead).memory(), resident(potential),
           static_cast<cl_uint>(potential.size()), reference);
    const std::vector<float> sums = partialSums_.read(queue_, parts);
    return std::accumulate(sums.begin(), sums.end(), 0.0);
  }

  void setEightLeads(const std::vector<float>& weights) override {
    eightLeads_ = Buffer<float>::of(queue_, weights);
  }

  std::array<double, 8> readEightLeads(const Field& potential, float reference) override {
    constexpr std::size_t groups = 512;
    std::array<double, 8> sums{};
    if (groupSums_.size() == 0) groupSums_ = Buffer<float>(queue_, groups * sums.size());
    launch("sumEightLeads", groups * group, groupSums_.memory(), eightLeads_.memory(), resident(potential),
           static_cast<cl_uint>(potential.size()), reference);
    const std::vector<float> parts = groupSums_.read(queue_, groupSums_.size());
    for (std::size_t i = 0; i < parts.size(); ++i) sums[i % sums.size()] += parts[i];
    return sums;
  }

 private:
  static constexpr std::size_t group = 64;

  cl::Buffer resident(const Field& field) { return residentOn(*device_, queue_, field, staging_); }

  /// It waits for the kernel, because the solver may then reuse the buffer of the field.
  void launch(const char* name, std::size_t items, const auto&... arguments) {
    if (!kernels_.contains(name)) {
      const std::string options = fmt::format(
          "-DSAMPLES={} -DSAMPLE_MS={} -DLOWEST={} -DFREQUENCIES={} -DFREQUENCY_STEP={}f -DGROUP={}",
          spectrumSamples, millisecondsASample, lowestPotential, frequencyCount, frequencyStep, group);
      kernels_.try_emplace(name, device_->program(kernelFiles({"cardiac/measure/recorder"}), options), name);
    }
    kernels_.at(name).launch(queue_, cl::NDRange(roundedUp(items, group)), cl::NDRange(group), arguments...);
    check(queue_.finish(), name);
  }

  std::shared_ptr<Device> device_;
  cl::CommandQueue queue_;
  std::map<std::string, Kernel> kernels_;
  Buffer<float> staging_;
  Buffer<float> stagedActivation_;
  Buffer<float> timings_;
  Buffer<float> levels_;
  bool hasLevels_ = false;
  Buffer<std::uint8_t> samples_;
  Buffer<float> sums_;
  Buffer<float> partialSums_;
  Buffer<float> eightLeads_;
  Buffer<float> groupSums_;
  std::map<std::size_t, Buffer<float>> leads_;
};

}  // namespace

std::unique_ptr<Recorder> makeDeviceRecorder(std::shared_ptr<Device> device) {
  return std::make_unique<DeviceRecorder>(std::move(device));
}

std::unique_ptr<Recorder> recorderFor(const std::shared_ptr<Device>& device) {
  return device->info().isGpu ? makeDeviceRecorder(device) : makeHostRecorder();
}

}  // namespace rotorlab
