// The words for a rule that is made of clauses.
#pragma once

#include "rbfnet/fuzzy/rules.h"

namespace rbfnet {

/// Such as "IF income is below about 90 (± 12) THEN add 1.3 to the log-odds of bad". A rule with no
/// unit is the starting value.
Reading ReadClauses(const Model& model, const Rule& rule);

/// How such rules are to be read and added up, in a few lines.
std::string ClauseLegend(const Model& model);

}  // namespace rbfnet
