// Problems with their chosen variants. Version k of the exam has variant k of each problem.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "generate/credits.hpp"
#include "generate/item.hpp"
#include "generate/selection.hpp"

namespace gradstep::generate {

struct ExamSettings {
  std::string title;
  std::size_t versions = 1;
  std::uint64_t seed = 1;
  std::size_t choices = 0;  ///< 0 for open questions.
  Allowances allowed;
  /// An exam file has a cover and points, and chooses its versions as exam_selection.hpp says.
  bool is_exam_file = false;
  std::vector<document::Block> instructions;
  bool letter_paper = false;
  std::string preamble;
  Credits credits;
};

struct ExamProblem {
  std::shared_ptr<const Source> source;
  Family family;
  Selection selection;  ///< Empty where the file has no `vary`: every version then has it as it is.

  bool varies() const { return family.space().span().known(); }
  const std::string& title() const { return family.original().title; }
  /// Versions count from 1.
  Draw draw(std::size_t version) const { return varies() ? selection.draws[version - 1] : Draw(); }
};

/// Every Error from here has its `source` set to the file that it is about. Different problems may
/// be worked on by different threads.
class Exam {
 public:
  ExamSettings settings;

  /// Loads a problem from `tree`, which was parsed from `source`. `folder` is where its data set's
  /// path starts from.
  void add(const std::shared_ptr<const Source>& source, Json tree, const Folder& folder,
           const problem::Overrides& overrides);
  /// Once all problems are added.
  void select_variants(std::size_t threads);

  /// The one given, or else a lone problem's own. It may be empty.
  const std::string& title() const;
  std::size_t versions() const { return settings.versions; }
  /// How many different ones a problem has among the versions.
  std::size_t variants_of(std::size_t problem) const {
    return problems_[problem].varies() ? versions() : 1;
  }
  std::deque<ExamProblem>& problems() { return problems_; }
  const std::deque<ExamProblem>& problems() const { return problems_; }

  /// Problems count from 0 and versions from 1.
  Item item(std::size_t problem, std::size_t version, const ItemStyle& style);
  /// Hands each version's items to `take`, in order.
  void for_each_version(const ItemStyle& style, std::size_t threads,
                        const std::function<void(std::size_t, std::vector<Item>&)>& take);

 private:
  std::deque<ExamProblem> problems_;
};

}  // namespace gradstep::generate
