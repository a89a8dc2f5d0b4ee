// The catalog as documents, for `gradstep list`.
#pragma once

#include <string>
#include <vector>

#include "catalog/optimizers.hpp"
#include "solution/document.hpp"

namespace gradstep::solution {

std::vector<std::string> listing_topics();

/// `topic` is one of `listing_topics()`.
Document listing(std::string_view topic);

/// A rule's equations in the usual letters, followed by its defaults.
Facts rule_facts(std::string label, const catalog::Rule& rule);

}  // namespace gradstep::solution
