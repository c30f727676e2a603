#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace rotorlab {

struct DeviceInfo {
  std::size_t index = 0;
  std::string name;
  std::string platform;
  std::string driver;
  bool isGpu = false;
  bool hasDouble = false;
  bool hasOwnMemory = false;
  bool advertisesSharing = false;
  unsigned computeUnits = 0;
  std::size_t largestGroup = 0;
  std::size_t memoryBytes = 0;
  std::size_t largestBufferBytes = 0;
  bool isAccelerator = false;  ///< Neither a processor nor a graphics card, such as an FPGA or its emulator.
  bool isIntelGpu = false;
  std::string
      flaw;  ///< Why its own description rules it out, as in "has no compiler". Empty if nothing does.
  unsigned floatLanes = 1;  ///< How many single-precision numbers one instruction takes.
  std::string note;         ///< Why chooseDevice() fell back on it, if it did. Each run on it says so.

  /// Units of about 128 lanes. Intel counts each execution unit, of 8 lanes, as a compute unit.
  unsigned multiprocessors() const { return isIntelGpu ? (computeUnits + 15) / 16 : computeUnits; }
};

std::vector<DeviceInfo> listDevices();

struct DeviceChoice {
  std::vector<DeviceInfo> devices;  ///< None for the host solver; several to split a run.
  std::string advice;               ///< Why the host solver is used instead of a device, if it is.
};

/// `request` is "auto", "gpu", "cpu", "host", an index, "all", or a list such as "gpu,cpu" or "0,1".
/// A kind means the best such device that works, and "all" each one that does. Throws InputError if there is
/// no such device.
DeviceChoice chooseDevice(const std::string& request);

/// An OpenGL context with which a device may share textures.
struct GlContext {
  enum class Binding : std::uint8_t { Glx, Egl };

  Binding binding = Binding::Glx;
  void* context = nullptr;
  void* display = nullptr;
  std::string renderer;  ///< GL_RENDERER
  bool (*hasEglFunction)(const char* name) = nullptr;
};

/// Whether it is safe to ask the device's driver to share with the context. Some drivers crash if asked.
bool mayShareWith(const DeviceInfo& device, const GlContext& gl);

class Device;

/// Opens the first device, with the others as its partners; null if there are none. If `gl` is given it must
/// be current, and the device shares with it if the driver allows. Throws RunError.
std::shared_ptr<Device> openDevices(const std::vector<DeviceInfo>& devices,
                                    const std::optional<GlContext>& gl = {});

class Team;

/// Opens a device that takes one part of a run, while the team's other ranks take the rest.
std::shared_ptr<Device> openInTeam(const DeviceInfo& device, std::shared_ptr<Team> team);

/// The device and then its partners; none for null.
std::vector<DeviceInfo> membersOf(const std::shared_ptr<Device>& device);

/// The request for which chooseDevice() returns these devices.
std::string requestFor(const std::vector<DeviceInfo>& devices);

/// Bytes read plus bytes written in a second by a kernel that copies `bytes`. Throws RunError.
double measureCopyRate(Device& device, std::size_t bytes);

}  // namespace rotorlab
