#include "core/cardiac/cell/stiff_solver.h"

#include <cvode/cvode.h>
#include <nvector/nvector_serial.h>
#include <sundials/sundials_linearsolver.h>
#include <sunmatrix/sunmatrix_dense.h>

#include <Eigen/LU>
#include <algorithm>
#include <cmath>
#include <utility>

#include "core/support/errors.h"

namespace rotorlab {
namespace {

std::span<double> numbersIn(N_Vector vector) {
  return {N_VGetArrayPointer(vector), static_cast<std::size_t>(N_VGetLength(vector))};
}

/// Returning 1 makes CVODE try a shorter step.
int askForRates(double time, N_Vector state, N_Vector result, void* equations) {
  static_cast<StiffSolver::Equations*>(equations)->rates(time, numbersIn(state), numbersIn(result));
  return std::ranges::all_of(numbersIn(result), [](double rate) { return std::isfinite(rate); }) ? 0 : 1;
}

int askForSlopes(double time, N_Vector state, N_Vector /*rates*/, SUNMatrix result, void* equations,
                 N_Vector /*spare1*/, N_Vector /*spare2*/, N_Vector /*spare3*/) {
  const std::span<double> slopes(SUNDenseMatrix_Data(result),
                                 static_cast<std::size_t>(SUNDenseMatrix_LData(result)));
  static_cast<StiffSolver::Equations*>(equations)->slopes(time, numbersIn(state), slopes);
  return 0;
}

using DenseFactors = Eigen::PartialPivLU<Eigen::MatrixXd>;

/// Returning 1, for a singular matrix, makes CVODE try a shorter step.
int factorise(SUNLinearSolver solver, SUNMatrix matrix) {
  const Eigen::Index size = SUNDenseMatrix_Rows(matrix);
  DenseFactors& factors = *static_cast<DenseFactors*>(solver->content);
  factors.compute(Eigen::Map<Eigen::MatrixXd>(SUNDenseMatrix_Data(matrix), size, size));
  return factors.matrixLU().diagonal().cwiseInverse().allFinite() ? 0 : 1;
}

int solveFactorised(SUNLinearSolver solver, SUNMatrix /*matrix*/, N_Vector result, N_Vector given,
                    double /*tolerance*/) {
  using Column = Eigen::Map<Eigen::VectorXd>;
  const Eigen::Index size = N_VGetLength(given);
  Column(N_VGetArrayPointer(result), size) =
      static_cast<DenseFactors*>(solver->content)->solve(Column(N_VGetArrayPointer(given), size));
  return 0;
}

void requireOfCvode(bool succeeded) {
  if (!succeeded) throw RunError("The adaptive solver, CVODE, could not be set up.");
}

}  // namespace

struct StiffSolver::Cvode {
  Cvode() = default;
  Cvode(const Cvode&) = delete;
  Cvode& operator=(const Cvode&) = delete;
  ~Cvode() {
    CVodeFree(&memory);
    SUNLinSolFreeEmpty(linearSolver);
    SUNMatDestroy(matrix);
    N_VDestroy(state);
    if (context != nullptr) SUNContext_Free(&context);
  }

  Equations equations;
  DenseFactors factors;
  SUNContext context = nullptr;
  N_Vector state = nullptr;
  SUNMatrix matrix = nullptr;
  SUNLinearSolver linearSolver = nullptr;
  void* memory = nullptr;
};

StiffSolver::StiffSolver(Equations equations, std::span<const double> typical, double longestStep)
    : cvode_(std::make_unique<Cvode>()) {
  constexpr double tolerance = 1e-6;
  constexpr long mostStepsACall = 5000;
  Cvode& own = *cvode_;
  own.equations = std::move(equations);
#if SUNDIALS_VERSION_MAJOR >= 7
  requireOfCvode(SUNContext_Create(SUN_COMM_NULL, &own.context) == 0);
  SUNContext_ClearErrHandlers(own.context);
#else
  requireOfCvode(SUNContext_Create(nullptr, &own.context) == 0);
#endif
  const auto size = static_cast<sunindextype>(typical.size());
  own.state = N_VNew_Serial(size, own.context);
  own.matrix = SUNDenseMatrix(size, size, own.context);
  own.memory = CVodeCreate(CV_BDF, own.context);
  requireOfCvode(own.state != nullptr && own.matrix != nullptr && own.memory != nullptr);
#if SUNDIALS_VERSION_MAJOR < 7
  CVodeSetErrFile(own.memory, nullptr);
#endif
  // With Debian 12's build of SUNDIALS, its own dense solver takes two fifths of the time of a large model.
  own.linearSolver = SUNLinSolNewEmpty(own.context);
  requireOfCvode(own.linearSolver != nullptr);
  own.linearSolver->content = &own.factors;
  own.linearSolver->ops->gettype = [](SUNLinearSolver /*solver*/) { return SUNLINEARSOLVER_DIRECT; };
  own.linearSolver->ops->setup = factorise;
  own.linearSolver->ops->solve = solveFactorised;
  // Until restart(), the state's vector holds the absolute tolerances, which CVODE copies.
  std::ranges::transform(typical, numbersIn(own.state).begin(), [](double value) {
    return tolerance * (value == 0 ? 1e-3 : std::clamp(std::abs(value), 1e-4, 0.1));
  });
  requireOfCvode(CVodeInit(own.memory, askForRates, 0, own.state) == CV_SUCCESS &&
                 CVodeSVtolerances(own.memory, tolerance, own.state) == CV_SUCCESS &&
                 CVodeSetLinearSolver(own.memory, own.linearSolver, own.matrix) == CV_SUCCESS);
  CVodeSetUserData(own.memory, &own.equations);
  CVodeSetJacFn(own.memory, askForSlopes);
  CVodeSetMaxStep(own.memory, longestStep);
  CVodeSetMaxNumSteps(own.memory, mostStepsACall);
  CVodeSetMaxHnilWarns(own.memory, -1);
  // A rate that jumps at some potential takes many rejected steps to get past.
  CVodeSetMaxErrTestFails(own.memory, 20);
}

StiffSolver::~StiffSolver() = default;

void StiffSolver::restart(std::span<const double> state, double end) {
  std::ranges::copy(state, numbersIn(cvode_->state).begin());
  requireOfCvode(CVodeReInit(cvode_->memory, 0, cvode_->state) == CV_SUCCESS &&
                 CVodeSetStopTime(cvode_->memory, end) == CV_SUCCESS);
}

bool StiffSolver::solve(double time, std::span<double> state) {
  double reached = 0;
  if (CVode(cvode_->memory, time, cvode_->state, &reached, CV_NORMAL) < 0) return false;
  std::ranges::copy(numbersIn(cvode_->state), state.begin());
  return true;
}

}  // namespace rotorlab
