#pragma once

#include "core/psystem/system/rulebook.h"
#include "gpu/runtime/opencl.h"

// The structs of records.cl, where their members are explained.
namespace rotorlab::psystem {

struct MembraneRecord {
  cl_uint parent, size, page, depth, first, length;
  cl_ulong lineage;
};

struct PlanRecord {
  cl_ulong copies;
  cl_uint rule, stock;
  std::array<cl_uint, 8> rest;
};

struct StatusRecord {
  cl_uint isContested, skinRule, overflowAt, overflowObject, parentDividesAt, unused;
  cl_ulong membranes, leafRoom, parentRoom, inboxRoom, copies, stocks, acting;
  cl_ulong reshaping;  ///< Leaves that divide or dissolve, and in its high word others that do.
};

struct FactsRecord {
  cl_uint count, alphabet, step, seedLow, seedHigh, isRandom, onlyElementary, isWide, run, blockLength,
      parentRoom, unused;
};

/// A rulebook as the kernels read it.
struct RuleTables {
  RuleTables(const cl::CommandQueue& queue, const Rulebook& book, bool isRandom);

  std::size_t bytes() const {
    return pages.bytes() + numbers.bytes() + entries.bytes() + rules.bytes() + products.bytes();
  }

  Buffer<cl_uint> pages;
  Buffer<cl_uint> numbers;
  Buffer<cl_uint> entries;
  Buffer<cl_uint> rules;
  Buffer<cl_ulong> products;
};

}  // namespace rotorlab::psystem
