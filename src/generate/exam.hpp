// Problem files with their chosen variants. Version k of the exam has variant k of each problem,
// which is the same whatever other problems stand beside it.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "generate/item.hpp"
#include "generate/selection.hpp"

namespace gradstep::generate {

struct ExamProblem {
  std::shared_ptr<const Source> source;
  Family family;
  Selection selection;  ///< Empty where the file has no `vary`: every version then has it as it is.

  bool varies() const { return family.space().span().known(); }
  const std::string& title() const { return family.original().title; }
  /// Versions count from 1.
  Draw draw(std::size_t version) const { return varies() ? selection.draws[version - 1] : Draw(); }
};

/// Every Error from here has its `source` set to the file that it is about.
class Exam {
 public:
  Exam(std::string title, std::size_t versions, std::uint64_t seed)
      : title_(std::move(title)), versions_(versions), seed_(seed) {}

  /// Loads a problem. `folder` is where its data set's path starts from.
  const ExamProblem& add(Source source, const Folder& folder, const problem::Overrides& overrides);
  /// Once all problems are added.
  void select_variants(const Allowances& allowed);

  /// The one given, or else a lone problem's own. It may be empty.
  const std::string& title() const;
  std::size_t versions() const { return versions_; }
  /// How many different ones a problem has among the versions.
  std::size_t variants_of(std::size_t problem) const {
    return problems_[problem].varies() ? versions_ : 1;
  }
  std::uint64_t seed() const { return seed_; }
  std::deque<ExamProblem>& problems() { return problems_; }

  /// Problems count from 0 and versions from 1.
  Item item(std::size_t problem, std::size_t version, const ItemStyle& style);

 private:
  std::string title_;
  std::size_t versions_;
  std::uint64_t seed_;
  std::deque<ExamProblem> problems_;
};

}  // namespace gradstep::generate
