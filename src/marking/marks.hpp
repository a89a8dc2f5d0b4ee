// A class's marks: each student's answers against their own version, turned into points.
#pragma once

#include <deque>
#include <functional>
#include <optional>

#include "marking/class_sheet.hpp"
#include "marking/problem_versions.hpp"

namespace gradstep::marking {

/// One answer. Canvas draws a version for each entry, so there an ask may have several.
struct MarkedAnswer {
  check::Finding finding;  ///< Its `ask` is the scheme's.
  std::size_t version = 0;
  std::string typed;
  const RightAnswer* right = nullptr;
  double points = 0;
  std::string doubt;  ///< Why a person should look at it, if so.
};

struct PartMark {
  std::vector<MarkedAnswer> answers;
  std::string typed;  ///< For a part that is marked by hand, as are the next two.
  double hand_points = 0;
  std::string doubt;
  std::optional<double> override;
  std::string comment;  ///< That of whoever set the override, for the student.

  double computed() const;
  double points() const { return override.value_or(computed()); }
};

struct Paper {
  const Student* student = nullptr;
  std::vector<PartMark> parts;  ///< By the scheme's part.
  /// In calculation order, problem by problem: each answer's part and its place there.
  std::vector<std::pair<std::size_t, std::size_t>> order;
  std::string fault;  ///< Why it could not be marked, if so.
  std::optional<double> override;
  std::string comment;

  /// None for a paper that has a fault, unless a person has given it points.
  std::optional<double> total() const;
  check::Findings findings() const;
  /// Each once. Where several give a number, the likeliest counts.
  std::vector<const check::Slip*> slips() const;
};

/// The slip that a finding names, or the two that it names together.
std::vector<const check::Slip*> slips_of(const check::Finding& finding);

class Marks {
 public:
  /// The arguments must outlive this. `progress` gets the number of papers that are done.
  Marks(const generate::Record& recorded, const Scheme& parts, const ClassSheet& responses,
        const CheckSettings& settings, const std::function<void(std::size_t)>& progress);

  /// The exam's, or else a lone problem's own.
  const std::string& title() const { return record.is_exam ? record.title : scheme.titles[0]; }

  const generate::Record& record;
  const Scheme& scheme;
  const ClassSheet& sheet;
  std::vector<Paper> papers;

 private:
  std::deque<ProblemVersions> versions_;  ///< The papers point into these.
};

}  // namespace gradstep::marking
