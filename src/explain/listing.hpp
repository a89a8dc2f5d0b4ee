// The catalog as documents, for `gradstep list`.
#pragma once

#include <string>
#include <vector>

#include "catalog/losses.hpp"
#include "catalog/optimizers.hpp"
#include "document/document.hpp"

namespace gradstep::explain {

std::vector<std::string> listing_topics();

/// `topic` is one of `listing_topics()`.
document::Document listing(std::string_view topic);

/// A rule's equations in the usual letters, followed by its defaults.
document::Facts rule_facts(std::string label, const catalog::Rule& rule);
/// A named loss's equations.
document::Facts loss_facts(std::string label, const catalog::Loss& loss);

}  // namespace gradstep::explain
