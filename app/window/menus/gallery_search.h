#pragma once

#include <QString>
#include "lib/catalog/scenarios.h"

namespace rotorlab {

/// The built-in scenarios that have all the words of a query, the best first: a word counts most in the
/// title, then among the keywords, and least in the long texts. Accents, hyphens and letter case do not
/// count, and neither does American spelling.
std::vector<const Scenario*> searchGallery(const QString& query);

}  // namespace rotorlab
