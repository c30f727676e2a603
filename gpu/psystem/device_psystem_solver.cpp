#include "gpu/psystem/device_psystem_solver.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/psystem/psystem_problem.h"
#include "gpu/psystem/generation.h"
#include "gpu/runtime/device_field.h"

namespace rotorlab::psystem {
namespace {

class DeviceSolver final : public PSystemSolver {
 public:
  DeviceSolver(SolverSetup setup, std::shared_ptr<Device> device, KernelShape shape, std::size_t windowWords)
      : setup_(std::move(setup)),
        device_(std::move(device)),
        inGroups_(shape == KernelShape::Gpu),
        words_(static_cast<cl_uint>(std::min(windowWords, system().objects.size() / 32 + 1))) {
    for (const Kernel* kernel :
         {&propose_, &arbitrate_, &measure_, &sumBlocks_, &dissolve_, &rewrite_, &duplicate_})
      mostLanes_ = std::min(mostLanes_, std::bit_floor(kernel->largestGroup(device_->handle())));
  }

  void load(const Configuration& configuration, std::uint32_t step) override {
    // This way, each step uses the same buffers as it did in an earlier run, so they need not grow again.
    if (step % 2 != steps_ % 2) std::swap(now_, other_);
    now_.write(queue_, configuration);
    steps_ = step;
    knowsLastStep_ = false;
    status_.stocks = now_.extent.room;
    clearStatus();
    select();
  }

  StepReport step() override {
    while (true) {
      const StatusRecord planned = status_;
      reserveNext();
      knowsLastStep_ = false;
      execute();
      std::swap(now_, other_);
      ++steps_;
      StepReport report{descents_->read(queue_, planned.reshaping != 0 ? planned.membranes : 0)};
      const Id emitted = planned.skinRule == none ? none : system().rules[planned.skinRule].made[0];
      if (emitted != none) report.emitted = {{emitted, 1}};
      select();
      knowsLastStep_ = status_.overflowAt == 0;
      if (knowsLastStep_) return report;
      undoOverflow();
    }
  }

  Census census() const override {
    return {now_.extent.membranes, status_.stocks, status_.copies, status_.acting > 0};
  }
  Configuration configuration() override { return now_.read(queue_); }
  Compartment membraneAt(Id index) override { return now_.membraneAt(queue_, index); }
  std::optional<RulesUsed> rulesUsedOf(Id origin) override {
    return knowsLastStep_ ? std::optional(other_.rulesUsedOf(queue_, origin)) : std::nullopt;
  }

  std::shared_ptr<const Field> field(Aspect aspect) override {
    const auto buffer = fields_.take(queue_, std::bit_ceil(now_.extent.membranes));
    byItems(show_, now_.extent.membranes, buffer->memory(), static_cast<cl_uint>(aspect.of), aspect.object);
    return finishField(device_, queue_, buffer, now_.extent.membranes);
  }

  Statistics statistics() const override {
    return {.stateBytes = status_.stocks * (now_.extent.isWide ? 12 : 8) +
                          now_.extent.membranes * sizeof(MembraneRecord),
            .solverBytes = static_cast<std::size_t>(bytesWith(other_.extent, 0)),
            .method = fmt::format("{}-bit counts, {} kernels", now_.extent.isWide ? 64 : 32,
                                  inGroups_ ? "GPU" : "CPU")};
  }

 private:
  static constexpr std::size_t blockLength = 256;

  const System& system() const { return setup_.book->system(); }
  void clearStatus() { statusBuffer_.clear(queue_); }

  /// A long membrane is shared among more work-items.
  std::size_t lanes() const {
    const std::size_t length = status_.stocks / now_.extent.membranes;
    return inGroups_ ? std::min(std::clamp<std::size_t>(std::bit_floor(length / 8), 32, 256), mostLanes_) : 1;
  }

  template <typename... More>
  void launch(Kernel& kernel, std::size_t items, std::size_t group, std::size_t run, const More&... more) {
    const Semantics& semantics = setup_.semantics;
    const auto word = [](auto value) { return static_cast<cl_uint>(value); };
    const FactsRecord facts{word(now_.extent.membranes),
                            word(system().objects.size()),
                            steps_ + 1,
                            word(semantics.seed),
                            word(semantics.seed >> 32),
                            word(semantics.isRandom),
                            word(semantics.dividesOnlyElementary),
                            word(now_.extent.isWide),
                            word(run),
                            blockLength,
                            word(status_.parentRoom),
                            0};
    kernel.launch(queue_, items, group, tables_.pages.memory(), tables_.numbers.memory(),
                  tables_.entries.memory(), tables_.rules.memory(), tables_.products.memory(),
                  now_.membranes.memory(), now_.objects.memory(), now_.lows.memory(), now_.highs.memory(),
                  now_.demands.memory(), now_.plans.memory(), places_.memory(), blocks_.memory(),
                  statusBuffer_.memory(), facts, more...);
  }

  template <typename... More>
  void byItems(Kernel& kernel, std::size_t count, const More&... more) {
    launch(kernel, roundedUp(count, 64), 64, 1, more...);
  }

  template <typename... More>
  void byGroups(Kernel& kernel, std::size_t count, std::size_t group, const More&... more) {
    const std::size_t run = inGroups_ ? 1 : std::clamp<std::size_t>(count / 64, 1, 256);
    launch(kernel, (count + run - 1) / run * group, group, run, more...);
  }

  /// Chooses the rules of the next step, and learns how large it will be.
  void select() {
    constexpr std::size_t surveyBytes = 24;
    const std::size_t count = now_.extent.membranes;
    const std::size_t blockCount = count / blockLength + 1;
    const std::size_t wide = inGroups_ ? mostLanes_ : 1;
    const cl::LocalSpaceArg scratch = cl::Local(wide * sizeof(cl_ulong8));
    places_.reserve(queue_, count + 1);
    blocks_.reserve(queue_, blockCount);
    now_.demands.clear(queue_, now_.extent.parentRoom);
    for (cl_uint isAgain = 0;; isAgain = 1) {
      byGroups(propose_, count, lanes(), isAgain, cl::Local((lanes() + 1) * surveyBytes));
      byItems(route_, count);
      launch(measure_, blockCount * wide, wide, 1, scratch);
      launch(sumBlocks_, wide, wide, 1, scratch);
      const std::vector<cl_uint> words = statusBuffer_.read(queue_, statusBuffer_.size());
      std::memcpy(&status_, words.data(), sizeof(status_));
      if (status_.isContested == 0 || status_.overflowAt != 0) return;
      clearStatus();
      byGroups(arbitrate_, count, wide);
    }
  }

  double bytesWith(const Generation::Extent& next, double inbox) const {
    const auto count = static_cast<double>(next.membranes);
    return now_.bytesFor(now_.extent)[0] + other_.bytesFor(next)[0] + places_.bytesFor(count + 1) +
           descents_.bytesFor(count) + 3 * inbox_[0].bytesFor(inbox) + static_cast<double>(tables_.bytes());
  }

  void reserveNext() {
    constexpr cl_ulong mostIndices = 0xf0000000;
    const Generation::Extent next{status_.membranes,
                                  status_.parentRoom + std::min(status_.leafRoom, ~status_.parentRoom),
                                  status_.parentRoom, now_.extent.isWide};
    const double bytes = bytesWith(next, static_cast<double>(status_.inboxRoom));
    // The limit is lower if one buffer, or the reach of an index, runs out first.
    const double excess =
        std::max(other_.bytesFor(next)[1] / static_cast<double>(device_->info().largestBufferBytes),
                 static_cast<double>(std::max({next.membranes, next.room, status_.inboxRoom})) / mostIndices);
    const double allowed = std::min(setup_.memoryBytes, bytes / excess);
    if (bytes > allowed) failOnMemory(steps_ + 1, static_cast<double>(next.membranes), bytes, allowed);
    other_.reserve(queue_, next);
    descents_.reserve(queue_, next.membranes);
    for (Store<cl_uint>& part : inbox_) {
      part.reserve(queue_, status_.inboxRoom);
      part.clear(queue_, status_.inboxRoom);
    }
  }

  void execute() {
    const std::size_t count = now_.extent.membranes;
    const auto newCount = static_cast<cl_uint>(other_.extent.membranes);
    const cl_uint reshaping = status_.reshaping >> 32 != 0 ? 2 : static_cast<cl_uint>(status_.reshaping != 0);
    const auto withTarget = [&](const auto&... target) {
      if (status_.inboxRoom > 0) byItems(sendOut_, count, target...);
      if (status_.inboxRoom > 0 && reshaping != 0) byGroups(dissolve_, count, lanes(), target...);
      byGroups(rewrite_, count, lanes(), target..., words_,
               cl::Local((2 * std::size_t{words_} + 3 + lanes()) * sizeof(cl_uint)));
      byItems(rebuild_, newCount, target..., descents_.memory(), newCount, reshaping);
      if (reshaping == 2) byGroups(duplicate_, newCount, lanes(), target..., newCount);
    };
    withTarget(other_.membranes.memory(), other_.objects.memory(), other_.lows.memory(),
               other_.highs.memory(), inbox_[0].memory(), inbox_[1].memory(), inbox_[2].memory());
  }

  /// The configuration before the step is still intact, so the step can be tried again if the counts can be
  /// widened to 64 bits.
  void undoOverflow() {
    const StatusRecord failed = status_;
    std::swap(now_, other_);
    --steps_;
    const bool wasWide = now_.extent.isWide;
    if (!wasWide) now_.widen(queue_);
    clearStatus();
    select();
    const Id at = failed.overflowAt - 1;
    if (wasWide) failOnOverflow(system(), steps_ + 1, at, membraneAt(at).label, failed.overflowObject);
  }

  SolverSetup setup_;
  std::shared_ptr<Device> device_;
  bool inGroups_;
  cl_uint words_;
  cl::CommandQueue queue_ = device_->makeQueue();
  cl::Program program_ =
      device_->program(kernelFiles({"psystem/records", "runtime/philox", "psystem/chance", "psystem/select",
                                    "psystem/measure", "psystem/execute", "psystem/rebuild"}),
                       fmt::format("-w -DIN_GROUPS={:d}", inGroups_));
  Kernel propose_{program_, "propose"};
  Kernel arbitrate_{program_, "arbitrate"};
  Kernel route_{program_, "route"};
  Kernel measure_{program_, "measure"};
  Kernel sumBlocks_{program_, "sumBlocks"};
  Kernel sendOut_{program_, "sendOut"};
  Kernel dissolve_{program_, "dissolve"};
  Kernel rewrite_{program_, "rewrite"};
  Kernel rebuild_{program_, "rebuild"};
  Kernel duplicate_{program_, "duplicate"};
  Kernel show_{program_, "show"};
  std::size_t mostLanes_ = blockLength;
  RuleTables tables_{queue_, *setup_.book, setup_.semantics.isRandom};
  Buffer<cl_uint> statusBuffer_{queue_, sizeof(StatusRecord) / sizeof(cl_uint)};
  Generation now_;
  Generation other_;  ///< The previous configuration, until the next overwrites it.
  Store<cl_uint4> places_;
  Store<cl_ulong8> blocks_;
  Store<Descent> descents_;
  std::array<Store<cl_uint>, 3> inbox_;
  FieldPool fields_;
  StatusRecord status_{};
  std::uint32_t steps_ = 0;
  bool knowsLastStep_ = false;
};

}  // namespace

std::unique_ptr<PSystemSolver> makeDeviceSolver(SolverSetup setup, std::shared_ptr<Device> device,
                                                KernelShape shape, std::size_t windowWords) {
  requireOneDevice(*device, "A P system");
  return std::make_unique<DeviceSolver>(std::move(setup), std::move(device), shape, windowWords);
}

std::unique_ptr<Simulation> startOnDevice(const PSystemProblem& problem, const Parameters& parameters,
                                          const std::shared_ptr<Device>& device) {
  const DeviceInfo& info = device->info();
  const double spare = static_cast<double>(info.memoryBytes) * (info.hasOwnMemory ? 0.8 : 0.5);
  return problem.start(parameters, makeDeviceSolver(problem.setupWithin(spare), device, shapeFor(info)));
}

}  // namespace rotorlab::psystem
