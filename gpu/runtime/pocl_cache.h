#pragma once

namespace rotorlab {

/// PoCL keeps a cache of its own. It aborts on a damaged file there, and offers no device if it cannot write
/// there. The first call removes such files, or else lends PoCL a temporary folder, so make it before OpenCL
/// starts.
void preparePoclCache();

}  // namespace rotorlab
