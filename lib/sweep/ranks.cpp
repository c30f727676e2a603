#include "lib/sweep/ranks.h"

#include <fmt/core.h>

#include "core/support/errors.h"
#include "core/support/platform.h"
#include "core/support/text.h"

#if ROTORLAB_HAS_MPI
#define OMPI_SKIP_MPICXX 1
#include <mpi.h>
#endif

namespace rotorlab {
namespace {

bool wasStartedByMpi() {
  return environmentVariable("OMPI_COMM_WORLD_SIZE") || environmentVariable("PMIX_RANK") ||
         environmentVariable("PMI_RANK");
}

}  // namespace

#if ROTORLAB_HAS_MPI

Ranks::Ranks() : usesMpi_(wasStartedByMpi()) {
  if (!usesMpi_) return;
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  const auto ask = [](auto question, MPI_Comm group) {
    int answer = 0;
    question(group, &answer);
    return static_cast<std::size_t>(answer);
  };
  MPI_Comm here = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &here);
  own_ = ask(MPI_Comm_rank, MPI_COMM_WORLD);
  count_ = ask(MPI_Comm_size, MPI_COMM_WORLD);
  ownHere_ = ask(MPI_Comm_rank, here);
  countHere_ = ask(MPI_Comm_size, here);
  MPI_Comm_free(&here);
  // Under the launcher of another MPI, each process starts as a world of its own.
  for (const char* name : {"PMI_SIZE", "OMPI_COMM_WORLD_SIZE"}) {
    const double launched = parseNumber(environmentVariable(name).value_or("1")).value_or(1);
    if (count_ > 1 || launched <= 1) continue;
    MPI_Finalize();
    throw InputError(fmt::format(
        "The launcher started {} ranks, but it belongs to another MPI than Rotorlab's, so each would do the "
        "whole sweep. Use the launcher of the MPI that Rotorlab was built with (on Debian and Ubuntu: "
        "mpirun.openmpi).",
        launched));
  }
}

// After a failure the others must not be waited for; mpirun ends them.
Ranks::~Ranks() {
  if (usesMpi_ && std::uncaught_exceptions() == 0) MPI_Finalize();
}

std::vector<std::string> Ranks::gather(const std::string& text) const {
  std::vector<std::string> texts = {text};
  if (own_ != 0) MPI_Send(text.data(), static_cast<int>(text.size()), MPI_CHAR, 0, 0, MPI_COMM_WORLD);
  for (int rank = 1; own_ == 0 && rank < static_cast<int>(count_); ++rank) {
    MPI_Status status;
    int length = 0;
    MPI_Probe(rank, 0, MPI_COMM_WORLD, &status);
    MPI_Get_count(&status, MPI_CHAR, &length);
    MPI_Recv(texts.emplace_back(static_cast<std::size_t>(length), ' ').data(), length, MPI_CHAR, rank, 0,
             MPI_COMM_WORLD, &status);
  }
  return texts;
}

#else

Ranks::Ranks() : usesMpi_(wasStartedByMpi()) {
  if (usesMpi_)
    throw InputError(
        "This Rotorlab was built without MPI, so its ranks would all do the same runs. Install Open MPI and "
        "build it again.");
}

Ranks::~Ranks() = default;

std::vector<std::string> Ranks::gather(const std::string& text) const {
  return std::vector(count_, text);
}

#endif

}  // namespace rotorlab
