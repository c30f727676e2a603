#include "lib/sweep/ranks.h"

#include <fmt/core.h>

#include "core/support/errors.h"
#include "core/support/platform.h"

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
  if (count_ > 1 || launchedRanks() == 1) return;
  MPI_Finalize();
  throw InputError(
      fmt::format("The launcher started {} ranks, but it belongs to another MPI than Rotorlab's, so each "
                  "would do all the "
                  "work. Use the launcher of the MPI that Rotorlab was built with (on Debian and Ubuntu: "
                  "mpirun.openmpi).",
                  launchedRanks()));
}

// After a failure the others must not be waited for; mpirun ends them.
Ranks::~Ranks() {
  if (usesMpi_ && std::uncaught_exceptions() == 0) MPI_Finalize();
}

namespace {

/// Rank 0 receives the lists of all.
template <typename List>
std::vector<List> listsOfAll(const List& own, MPI_Datatype type, const Ranks& ranks) {
  constexpr int tag = 0;
  if (ranks.own() != 0) {
    MPI_Send(own.data(), static_cast<int>(own.size()), type, 0, tag, MPI_COMM_WORLD);
    return {};
  }
  std::vector<List> lists = {own};
  for (int rank = 1; rank < static_cast<int>(ranks.count()); ++rank) {
    MPI_Status status;
    int length = 0;
    MPI_Probe(rank, tag, MPI_COMM_WORLD, &status);
    MPI_Get_count(&status, type, &length);
    lists.emplace_back().resize(static_cast<std::size_t>(length));
    MPI_Recv(lists.back().data(), length, type, rank, tag, MPI_COMM_WORLD, &status);
  }
  return lists;
}

}  // namespace

std::vector<std::string> Ranks::gather(const std::string& text) const {
  return listsOfAll(text, MPI_CHAR, *this);
}

std::vector<std::vector<double>> Ranks::collect(const std::vector<double>& numbers) {
  return listsOfAll(numbers, MPI_DOUBLE, *this);
}

void Ranks::broadcast(std::vector<double>& numbers) {
  auto length = static_cast<int>(numbers.size());
  MPI_Bcast(&length, 1, MPI_INT, 0, MPI_COMM_WORLD);
  numbers.resize(static_cast<std::size_t>(length));
  MPI_Bcast(numbers.data(), length, MPI_DOUBLE, 0, MPI_COMM_WORLD);
}

void Ranks::exchange(std::span<const Parcel> leaving, std::span<const Parcel> arriving) {
  constexpr int tag = 1;
  std::vector<MPI_Request> requests(leaving.size() + arriving.size());
  auto request = requests.begin();
  const auto start = [&](auto transfer, const Parcel& parcel) {
    transfer(parcel.bytes.data(), static_cast<int>(parcel.bytes.size()), MPI_BYTE,
             static_cast<int>(parcel.rank), tag, MPI_COMM_WORLD, &*request++);
  };
  for (const Parcel& parcel : arriving) start(MPI_Irecv, parcel);
  for (const Parcel& parcel : leaving) start(MPI_Isend, parcel);
  MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
}

#else

Ranks::Ranks() : usesMpi_(wasStartedByMpi()) {
  if (usesMpi_)
    throw InputError(
        "This Rotorlab was built without MPI, so its ranks would all do the same work. Install Open MPI and "
        "build it again.");
}

Ranks::~Ranks() = default;

std::vector<std::string> Ranks::gather(const std::string& text) const {
  return std::vector(count_, text);
}

// Without MPI there is one rank, which has no one to talk to.
std::vector<std::vector<double>> Ranks::collect(const std::vector<double>& numbers) {
  return {numbers};
}
void Ranks::broadcast(std::vector<double>& /*numbers*/) {}
void Ranks::exchange(std::span<const Parcel> /*leaving*/, std::span<const Parcel> /*arriving*/) {}

#endif

}  // namespace rotorlab
