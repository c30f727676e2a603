#pragma once

namespace rotorlab {

/// Returns the exit status: 0 done, 1 the run failed, 2 bad input.
int runCommandLine(int argc, char** argv);

}  // namespace rotorlab
