// The variants of one problem file, loaded. Most differ only in their numbers, and then they share
// one structure and all that is planned from it.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "check/slips.hpp"
#include "generate/screen.hpp"
#include "generate/space.hpp"
#include "problem/structure_cache.hpp"
#include "solve/part_solver.hpp"

namespace gradstep::generate {

/// For the wrong answers to a problem's own asks, or to those of a part that sets values.
struct SlipPlans {
  std::optional<check::SlipTrials> trials;
  std::optional<solve::Solver> rounded_otherwise;
};

/// What is planned once for a structure. Its methods throw Error where the mathematics fails.
class Plans {
 public:
  Plans(std::shared_ptr<const problem::Structure> planned,
        std::span<const problem::Ask> requirements);

  /// A problem in letters has no numbers that could be unfair.
  Findings examine(const problem::Problem& problem);
  /// Whether a part that sets values meets a kink.
  bool has_part_on_kink(const problem::Problem& problem);

  std::shared_ptr<const problem::Structure> structure;
  solve::PartSolver answers;
  // These are planned when they are first needed.
  std::optional<check::SlipTrials> common_slips;
  std::optional<solve::PartSolver> question;
  std::optional<solve::PartSolver> key;
  std::map<const problem::Structure*, SlipPlans> slips;

 private:
  std::optional<Screen> screen_;
  std::map<const problem::Structure*, Screen> part_screens_;
};

struct Variant {
  problem::Problem problem;
  std::shared_ptr<Plans> plans;
  bool is_newly_planned = false;
};

/// All its answers as one text; nothing if it cannot be solved.
std::optional<std::string> answers_of(const Variant& variant);

class Family {
 public:
  /// `folder` is where a data set's path starts from. Throws an Error located in the tree's file.
  Family(Json tree, Folder folder, const problem::Overrides& overrides = {});

  /// The file, with the overrides applied.
  const Json& tree() const { return tree_; }
  const Space& space() const { return *space_; }
  Space& space() { return *space_; }
  const Folder& folder() const { return folder_; }
  /// The problem as the file has it.
  const problem::Problem& original() const { return original_; }

  /// Throws a located Error if the drawn values make no problem, as a misspelt activation would.
  Variant variant(const Draw& draw);
  /// The same, but nothing for an architecture whose drawn sizes do not fit together.
  std::optional<Variant> variant_if_sound(const Draw& draw);
  std::optional<std::string> answers_to(const Draw& draw);
  /// Whether the variant's `numbers_of` is one of these.
  bool is_among(const Draw& draw, const std::set<std::string>& numbers);

  /// The variant as one line of JSON, with its data set at `dataset_path` if that is given.
  std::string line(const Draw& draw, const std::string& dataset_path = {});

 private:
  void note_use(const std::shared_ptr<Plans>& plans);

  Folder folder_;
  problem::Problem original_;
  Json tree_;
  std::unique_ptr<Space> space_;
  problem::StructureCache<Plans> known_;
  std::deque<std::weak_ptr<Plans>> at_work_;  ///< Those that may hold plans for slips and keys.
};

}  // namespace gradstep::generate
