#pragma once

#include <functional>
#include <string>
#include <vector>

namespace rotorlab {

/// Returns the result of `compute`, which is cached on disk. The key must cover everything that the result
/// depends on. Results that another build of the program cached are not used.
std::vector<double> remembered(const std::string& key, const std::function<std::vector<double>()>& compute);

/// Tells this build of the program from others.
std::string buildStamp();

}  // namespace rotorlab
