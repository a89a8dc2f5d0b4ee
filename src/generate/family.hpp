// The variants of one problem file, loaded. Most differ only in their numbers, and then they share
// one structure and all that is planned from it.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "check/slips.hpp"
#include "generate/screen.hpp"
#include "generate/space.hpp"
#include "problem/structure_cache.hpp"
#include "solve/solver.hpp"

namespace gradstep::generate {

/// What is planned once for a structure.
struct Plans {
  Plans(std::shared_ptr<const problem::Structure> planned,
        std::span<const problem::Ask> requirements);

  std::shared_ptr<const problem::Structure> structure;
  Screen screen;
  solve::Solver answers;
  // These are planned when they are first needed.
  std::optional<check::SlipTrials> common_slips;
  std::optional<check::SlipTrials> all_slips;
  std::optional<solve::Solver> question;
  std::optional<solve::Solver> key;
  std::optional<solve::Solver> rounded_otherwise;
};

struct Variant {
  problem::Problem problem;
  std::shared_ptr<Plans> plans;
  bool is_newly_planned = false;
};

class Family {
 public:
  /// `folder` is where a data set's path starts from. Throws an Error located in `source`.
  Family(const Source& source, Folder folder, const problem::Overrides& overrides = {});

  const Space& space() const { return *space_; }
  const Folder& folder() const { return folder_; }
  /// The problem as the file has it.
  const problem::Problem& original() const { return original_; }

  /// Throws a located Error if the drawn values make no problem, as a misspelt activation would.
  Variant variant(const Draw& draw);

  /// The variant as one line of JSON, with its data set at `dataset_path` if that is given.
  std::string line(const Draw& draw, const std::string& dataset_path = {});

 private:
  Folder folder_;
  problem::Problem original_;
  std::unique_ptr<Space> space_;
  problem::StructureCache<Plans> known_;
};

}  // namespace gradstep::generate
