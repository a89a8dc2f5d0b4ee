// versions.json: each version's whole problems and its options. Marking reads nothing else, so a
// later release marks what was printed even if it would draw other versions.
#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "generate/credits.hpp"

namespace gradstep::generate {

inline constexpr std::string_view record_file = "versions.json";

/// The options of one ask, from A on; none for an open question.
struct RecordedOptions {
  std::vector<std::string> values;
  std::size_t right = 0;
};

struct RecordedProblem {
  Source source;
  std::vector<RecordedOptions> options;  ///< For each ask in the parts' order, or none at all.
};

using RecordedVersion = std::vector<RecordedProblem>;

struct Record {
  std::string title;
  Credits credits;
  std::vector<RecordedVersion> versions;  ///< At least one, all with as many problems.
  bool is_exam = true;                    ///< False for the lines of a .jsonl file.
};

/// A line for each version.
std::string write_record(const Record& record);
/// Throws a located Error.
Record read_record(const std::shared_ptr<const Source>& source);

/// A text that is the same for two problems that differ only in their wording and their asks.
std::string numbers_of(Json problem);
/// Adds that of each problem in the record.
void add_numbers(const Record& record, std::set<std::string>& numbers);

/// "Q2, version 7", with ", answer 3" unless that is 0. It opens each question of a quiz, so that
/// the site's table of responses tells who drew which. All count from 1.
std::string quiz_label(std::size_t problem, std::size_t version, std::size_t answer = 0);

}  // namespace gradstep::generate
