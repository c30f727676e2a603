#pragma once

#include <cstdint>
#include <string>

#include "gpu/runtime/devices.h"

namespace rotorlab {

/// Only cardiac tissue has kernels of the wide shape.
enum class KernelShape : std::uint8_t { Gpu, Cpu, WideCpu };

inline KernelShape shapeFor(const DeviceInfo& device) {
  return device.isGpu ? KernelShape::Gpu : KernelShape::Cpu;
}

/// The same, but wide if sixteen numbers fit into one of the processor's vectors.
inline KernelShape widestShapeFor(const DeviceInfo& device, bool doublePrecision) {
  return !device.isGpu && !doublePrecision && device.floatLanes >= 16 ? KernelShape::WideCpu
                                                                      : shapeFor(device);
}

/// The number of nodes that a work-item computes at once.
inline int lanesOf(KernelShape shape) {
  if (shape == KernelShape::Gpu) return 1;
  return shape == KernelShape::Cpu ? 8 : 16;
}

/// The number of neighbouring nodes whose values of one state lie together.
inline int blockOf(KernelShape shape) {
  return shape == KernelShape::Gpu ? 32 : lanesOf(shape);
}

/// Throws InputError if double precision is wanted and the device has none.
void requirePrecision(const DeviceInfo& device, bool doublePrecision);

/// The compiler options that arithmetic.cl needs.
std::string arithmeticOptions(bool doublePrecision, KernelShape shape);

/// The files of gpu/, named without ".cl", one after another.
std::string kernelFiles(std::initializer_list<const char*> names);

/// Throws InputError unless the device has so many bytes in total, and allows a buffer as large as the
/// largest.
void requireDeviceMemory(const DeviceInfo& device, double bytes, double largestBuffer,
                         const std::string& remedy);

/// Throws InputError if the device has partners, with which `subject` cannot be split.
void requireOneDevice(const Device& device, const std::string& subject);

/// The least multiple of `step` that is not below `count`.
inline std::size_t roundedUp(std::size_t count, std::size_t step) {
  return (count + step - 1) / step * step;
}

}  // namespace rotorlab
