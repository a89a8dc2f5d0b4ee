#include "marking/headings.hpp"

#include <algorithm>

#include "base/spelling.hpp"
#include "base/text.hpp"
#include "formula/characters.hpp"

namespace gradstep::marking {
namespace {

struct KnownHeadings {
  Role role;
  std::string_view names;  ///< Each without its spaces and signs.
};

/// Whole headings, from Google Forms, Moodle, Canvas, Gradescope and teachers' own tables.
constexpr KnownHeadings whole_headings[] = {
    {Role::FirstName, "firstname givenname forename"},
    {Role::LastName, "lastname surname familyname"},
    {Role::OtherId, "sisid sisuserid sisloginid"},
    {Role::Attempt, "attempt attemptnumber"},
    {Role::Time, "timestamp submitted completed submissiontime"},
    {Role::Status, "status state"},
    {Role::Ignored,
     "total totalscore score grade mark marks points maxpoints started startedon duration "
     "timetaken ncorrect nincorrect sectionid sectionsisid submissionid submissioncount "
     "viewcount latenesshms institution department comment comments note notes remarks feedback "
     "date time"}};

/// A short heading with one of these words says who the student is. The first row that fits counts.
constexpr KnownHeadings identity_words[] = {
    {Role::Email, "email mail"},
    {Role::Section, "section sections group team"},
    {Role::Id, "id sid studentid username login roll matriculation"},
    {Role::Name, "name fullname student"}};

/// Reads a heading from the left, in any letter case.
class HeadingScanner {
 public:
  explicit HeadingScanner(std::string_view text) : rest(trim(text)) {}

  bool take(std::string_view start) {
    if (to_lower(rest.substr(0, start.size())) != start) return false;
    rest.remove_prefix(start.size());
    return true;
  }

  void skip(std::string_view characters) {
    rest.remove_prefix(std::min(rest.find_first_not_of(characters), rest.size()));
  }

  /// 0 if there is none.
  std::size_t number() {
    const std::string_view digits = rest.substr(0, rest.find_first_not_of("0123456789"));
    if (digits.size() > 9) return 0;
    rest.remove_prefix(digits.size());
    return static_cast<std::size_t>(as_whole(digits).value_or(0));
  }

  /// 2 for "(b)", "b)" or "part b", and where `may_be_bare` for "b"; otherwise 0.
  std::size_t letter(bool may_be_bare) {
    HeadingScanner ahead = *this;
    if (ahead.take("part ") || ahead.take("part_")) may_be_bare = true;
    ahead.take("(");
    if (ahead.rest.empty() || !formula::is_letter(ahead.rest[0])) return 0;
    const auto place = static_cast<std::size_t>(to_lower(ahead.rest[0]) - 'a');
    ahead.rest.remove_prefix(1);
    if (!(ahead.take(")") || may_be_bare) || !ahead.is_between_words()) return 0;
    *this = ahead;
    return place + 1;
  }

  bool is_between_words() const {
    return rest.empty() || std::string_view(" \n:.,)").find(rest[0]) != std::string_view::npos;
  }

  std::string_view rest;
};

}  // namespace

std::string in_plain_width(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    const auto [code, bytes] = first_character(text);
    if (code >= U'！' && code <= U'～') {
      append_utf8(plain, formula::plain_form(code));
    } else {
      plain += text.substr(0, bytes);
    }
    text.remove_prefix(bytes);
  }
  return plain;
}

Role role_of(std::string_view heading) {
  constexpr std::size_t most_words = 5;
  std::string spaced = to_lower(heading);
  std::ranges::replace_if(
      spaced,
      [](char c) { return static_cast<unsigned char>(c) < 0x7F && !formula::is_alphanumeric(c); },
      ' ');
  for (const auto& [role, names] : whole_headings) {
    if (lists(names, spaced)) return role;
  }
  // Moodle heads its own marks "Grade/10.00" and "Q. 1 /2.00".
  if (HeadingScanner scanner(heading); scanner.take("grade/") || scanner.take("q. "))
    return Role::Ignored;
  const std::vector<std::string_view> words = split(spaced);
  const auto has = [&](std::string_view names) {
    return std::ranges::any_of(words, [&](std::string_view word) { return lists(names, word); });
  };
  if (words.size() > most_words) return Role::Unknown;
  if (has("student") && has("number no nr")) return Role::Id;
  for (const auto& [role, names] : identity_words) {
    if (has(names)) return role;
  }
  return Role::Unknown;
}

std::optional<PartHeading> read_part_heading(std::string_view heading) {
  HeadingScanner scanner(heading);
  PartHeading found{0, scanner.letter(false)};
  if (found.part == 0) {
    const bool has_word = scanner.take("question") || scanner.take("problem") || scanner.take("q");
    scanner.skip(" ");
    found.problem = scanner.number();
    if (found.problem == 0) return std::nullopt;
    const bool has_point = scanner.take(".") || scanner.take("_") || scanner.take("-");
    found.part = has_word && has_point ? scanner.number() : 0;
    if (found.part == 0) found.part = scanner.letter(true);
    if (!scanner.is_between_words()) return std::nullopt;
    scanner.skip(" ");
    // In "1. A neuron", the A is a word.
    if (found.part == 0) found.part = scanner.letter(false);
  }
  scanner.skip(" \n:.,)");
  found.rest = scanner.rest;
  return found;
}

std::optional<QuizLabel> find_quiz_label(std::string_view question) {
  HeadingScanner scanner(question);
  QuizLabel label;
  if (!scanner.take("q") || (label.problem = scanner.number()) == 0 ||
      !scanner.take(", version ") || (label.version = scanner.number()) == 0)
    return std::nullopt;
  if (scanner.take(", answer ")) label.answer = scanner.number();
  return label;
}

std::size_t number_after(std::string_view words, std::string_view heading) {
  HeadingScanner scanner(heading);
  const std::size_t number = scanner.take(words) ? scanner.number() : 0;
  return scanner.rest.empty() ? number : 0;
}

std::size_t version_in(std::string_view cell) {
  HeadingScanner scanner(cell);
  if (!scanner.take("version") && !scanner.take("variant")) scanner.take("v");
  scanner.skip(" #:");
  const std::size_t number = scanner.number();
  if (scanner.take(".") || scanner.take(",")) scanner.skip("0");
  return scanner.rest.empty() ? number : 0;
}

}  // namespace gradstep::marking
