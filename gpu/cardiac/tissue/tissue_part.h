#pragma once

#include "core/cardiac/stepping/adaptive_steps.h"
#include "gpu/cardiac/cell/cell_constants.h"
#include "gpu/cardiac/common/node_lists.h"
#include "gpu/cardiac/tissue/device_coupling.h"
#include "gpu/cardiac/tissue/node_range.h"
#include "gpu/runtime/device_field.h"
#include "gpu/runtime/real_buffer.h"

namespace rotorlab {

/// The nodes of a tissue that one device steps. Node numbers in its calls are those of the whole
/// tissue. Its buffers are described in the .cl files beside it.
class TissuePart {
 public:
  /// Some steps within a tick.
  struct Stretch {
    double time = 0;
    int steps = 0;
    std::span<const Injection> injections;
    std::optional<std::vector<NodeList>> stirred;  ///< From StirredNodes, if steps are adaptive.
  };

  TissuePart(std::shared_ptr<const TissueSetup> setup, std::shared_ptr<Device> device, KernelShape shape,
             NodeRange own);
  TissuePart(const TissuePart&) = delete;
  TissuePart& operator=(const TissuePart&) = delete;
  ~TissuePart();

  NodeRange own() const { return own_; }

  /// Its own nodes and those that their rows reach.
  NodeRange held() const { return {own_.begin - halo_, own_.end + halo_}; }

  void configure(const TissueSettings& settings);
  /// Given the coupling `before`, it keeps the arrays and changes only what differs, which needs it to be the
  /// only part. Otherwise write() has to follow for every array.
  void couple(const Coupling& coupling, const std::optional<StencilTable>& stencil,
              const std::optional<Coupling>& before);
  /// Reads or writes all arrays at a few nodes. It has to be the only part.
  void exchangeNodes(const std::vector<std::size_t>& nodes, const RegionMap& regions,
                     TissueSolver::NodeValues& values, bool inwards);
  void setSampledNodes(const std::vector<std::int32_t>& nodes);
  /// `values` are those of the whole tissue.
  void write(std::size_t array, std::span<const double> values);
  void read(std::size_t array, std::span<double> values);

  /// These two need it to be the only part.
  std::shared_ptr<const HeldArray> hold(std::size_t array);
  /// False if the array is not on its device.
  bool takeBack(std::size_t array, const HeldArray& held);

  bool canPairSteps() const { return pairsSteps_; }
  /// Two steps that read the states once. It needs canPairSteps(), and no other part beside it.
  void stepTwice(double time, double nextTime);
  /// A call of TissueSolver::step() is these three, with the second once for each step. Only the last call
  /// may wait.
  void beginSteps(const Stretch& stretch);
  void takeStep(int step);
  void endSteps();
  /// Of the array that a step wrote. `bytes` must stay until finish().
  void readPotentials(int step, NodeRange range, std::vector<std::byte>& bytes);
  void writePotentials(int step, NodeRange range, const std::vector<std::byte>& bytes);
  void flush() { check(queue_.flush(), "Stepping"); }
  void finish() { check(queue_.finish(), "Stepping"); }

  /// Adds what it sees to an observation that has room for every sample.
  void observe(Observation& seen);

  std::size_t valueBytes() const { return v_.valueBytes(); }

  /// Of its own nodes.
  std::shared_ptr<const Field> field(std::size_t array);

  void addTo(Statistics& statistics) const;

 private:
  static constexpr int updateCounters = 1024;

  struct CellKernels {
    Kernel step;
    std::optional<Kernel> finish;
    std::optional<Kernel> diffuseSlow;
    Kernel show;
    Kernel exchange;
  };

  /// The cells of one region.
  struct Population {
    CellSource source;
    CellKernels kernels;
    Buffer<cl_int> blocks;
    std::vector<cl_int> blockNumbers;        ///< The host's copy of `blocks`.
    RealBuffer others;                       ///< The states other than the potential.
    std::map<int, CellConstants> constants;  ///< By the length of a pass.
    RealBuffer slowRates;                    ///< These two are those of tissue_adaptive.cl.
    Buffer<cl_uchar> left;
    StepPlan plan;
    int firstSlot = 0;     ///< In counters_, where it has one for each step.
    bool isQuiet = false;  ///< It is not expected to need short passes.
    std::size_t stateCount = 0;
    int cellCount = 0;  ///< With the other nodes of its blocks.
    std::size_t ownCells = 0;
  };

  void loadPopulation(Label region, const RegionMap& regions);
  // This is in tissue_part_paint.cpp, as exchangeNodes() is.
  void makeRoomFor(const std::vector<cl_int>& blocks, Population& population);
  void exchangeState(const cl::Buffer& plain, std::size_t array, bool inwards);
  void loadTipSquares();
  void readTips(std::size_t count, std::vector<Tip>& tips);
  CellKernels kernelsOf(const CellSource& source) const;
  /// Its own nodes, padded to the alignment, and `halo` more at each end.
  NodeRange buffered(int halo) const {
    return {own_.begin - halo, own_.begin + static_cast<std::int64_t>(padded_) + halo};
  }
  const NodeLists::OnDevice& listOf(const NodeList& nodes);
  void copyPotentials(const RealBuffer& plain, const cl::Buffer& held, bool inwards);

  // These are in tissue_part_steps.cpp, as the public ways of stepping are.
  const RealBuffer& potentialsAt(int step) const { return step % 2 == 1 ? nextV_ : v_; }
  float timeAt(int step) const { return static_cast<float>(stretch_.time + step * settings_.step); }
  const CellConstants& constantsFor(Label region, Population& cells, int length);
  void stepFixed(int step, float time, bool looksAhead);

  // These are in tissue_part_adaptive.cpp.
  void makeRoomForPaces(Population& population);
  void beginAdaptive();
  void stepAdaptive(int step);
  void takePass(Label region, Population& cells, const StepPass& pass);
  void endAdaptive();
  void stir(bool stirs);
  static int markOf(int step);

  RealBuffer reals(std::span<const double> values) const {
    return RealBuffer::of(queue_, setup_->doublePrecision, values);
  }
  std::size_t nodesAWorkItem() const { return shape_ == KernelShape::Gpu ? 1 : 2048; }
  void launch(Kernel& kernel, std::size_t items, const auto&... arguments) {
    const std::size_t group =
        shape_ == KernelShape::Gpu ? std::min<std::size_t>(128, kernel.largestGroup(device_->handle())) : 1;
    const std::size_t groups = (items + nodesAWorkItem() * group - 1) / (nodesAWorkItem() * group);
    if (groups > 0) kernel.launch(queue_, cl::NDRange(groups * group), cl::NDRange(group), arguments...);
  }

  std::shared_ptr<const TissueSetup> setup_;
  std::shared_ptr<Device> device_;
  KernelShape shape_;
  NodeRange own_;
  std::size_t padded_;
  bool pairsSteps_;
  cl::CommandQueue queue_;
  cl::Program nodeProgram_;
  Kernel stimulate_{nodeProgram_, "stimulate"};
  Kernel markStirred_{nodeProgram_, "markStirred"};
  Kernel findTips_{nodeProgram_, setup_->domain->mesh ? "findTipsOnTriangles" : "findTips"};
  Kernel observe_{nodeProgram_, "observe"};
  Kernel sample_{nodeProgram_, "sample"};
  Kernel showNodes_{nodeProgram_, "showNodes"};

  TissueSettings settings_;
  DeviceCoupling coupling_{queue_, setup_->doublePrecision, shape_};
  int halo_ = 0;
  RealBuffer settingsBuffer_;
  RealBuffer v_;
  RealBuffer nextV_;
  RealBuffer reactions_;
  RealBuffer lag_;
  Buffer<float> activation_;
  Buffer<cl_ushort> codes_;
  Buffer<cl_uchar> stirred_;
  Buffer<cl_int> counters_;  ///< Those of tissue_adaptive.cl.
  int lastMark_ = 0;
  double updates_ = 0;
  Stretch stretch_;
  std::map<Label, Population> populations_;
  NodeLists stimulusNodes_;
  std::vector<std::size_t> sampleSlots_;
  Buffer<cl_int> sampledNodes_;
  RealBuffer samples_;
  Buffer<cl_int> tallies_;
  Buffer<cl_float4> tips_;
  Buffer<cl_int4> tipSquares_;   ///< The nodes of each square or triangle in which tips are sought.
  Buffer<cl_short2> tipPlaces_;  ///< Where each square is.
  Buffer<cl_int> tipOwners_;     ///< In which triangle each tip is.
  std::size_t tipSquareCount_ = 0;
  int tipReach_ = 0;  ///< How far those nodes lie beyond its own.
  FieldPool fields_;
};

}  // namespace rotorlab
