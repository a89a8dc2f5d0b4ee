#include "problem/problem_template.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>

#include "base/text.hpp"
#include "problem/sections.hpp"

namespace gradstep::problem {
namespace {

/// With two digits of exponent, a number this long is still inside every limit of the loader's.
constexpr std::size_t longest_number = 64;

/// The length of the JSON number that starts the text, or 0 if there is none of a usual size.
std::size_t number_length(std::string_view text) {
  std::size_t at = 0;
  const auto take = [&](char one, char other) {
    const bool found = at < text.size() && (text[at] == one || text[at] == other);
    if (found) ++at;
    return found;
  };
  const auto take_digits = [&] {
    const std::size_t start = at;
    while (at < text.size() && is_digit(text[at])) ++at;
    return at - start;
  };
  take('-', '-');
  if (!take('0', '0') && take_digits() == 0) return 0;
  if (take('.', '.') && take_digits() == 0) return 0;
  if (take('e', 'E')) {
    take('+', '-');
    const std::size_t digits = take_digits();
    if (digits == 0 || digits > 2) return 0;
  }
  return at <= longest_number ? at : 0;
}

/// The length, with its quotes, of the string that starts the text, or 0 if it does not end.
std::size_t string_length(std::string_view text) {
  for (std::size_t at = 1; at < text.size(); ++at) {
    if (text[at] == '"') return at + 1;
    if (text[at] == '\\') ++at;
  }
  return 0;
}

/// Reads the JSON string that starts the text, and returns its length or 0.
std::size_t read_string(std::string_view text, std::string& out) {
  const std::size_t length = text.starts_with('"') ? string_length(text) : 0;
  if (length == 0) return 0;
  const std::string_view content = text.substr(1, length - 2);
  if (std::ranges::all_of(content, [](char c) { return is_printable(c) && c != '\\'; })) {
    out = content;
    return length;
  }
  try {
    out = parse_json(text.substr(0, length)).text;
    return length;
  } catch (const Error&) {
    return 0;
  }
}

}  // namespace

ProblemTemplate ProblemTemplate::load(const Source& source, const Folder& folder,
                                      const Overrides& overrides) {
  ProblemTemplate loaded;
  loaded.text_ = source.text;
  Json root = parse_json(source.text);
  std::vector<NumberToken> tokens;
  loaded.problem_ = read_problem(root, folder, overrides, tokens);

  std::vector<bool> in_hole(loaded.problem_.numbers.size());
  for (const NumberToken& token : tokens) {
    loaded.holes_.push_back({token.span, token.index});
    in_hole[token.index] = true;
  }
  for (std::size_t i = 0; i < in_hole.size(); ++i) {
    if (!in_hole[i]) loaded.fixed_numbers_.push_back(i);
  }
  for (const auto& [key, prose] : {std::pair{"title", &Problem::title}, {"note", &Problem::note}}) {
    const Json* json = root.find(key);
    if (json != nullptr && json->span.is_in_file()) loaded.holes_.push_back({json->span, 0, prose});
  }
  std::ranges::sort(loaded.holes_, {}, [](const Hole& hole) { return hole.span.offset; });
  return loaded;
}

bool ProblemTemplate::match(std::string_view text, Problem& out) const {
  const std::string_view own = text_;
  out.numbers.resize(problem_.numbers.size());
  out.title = problem_.title;
  out.note = problem_.note;
  std::size_t done = 0;
  for (const Hole& hole : holes_) {
    // A part or a text may read a number of the problem again.
    if (hole.span.offset < done) {
      out.numbers[hole.number] = out.numbers[(&hole - 1)->number];
      continue;
    }
    const std::string_view fixed = own.substr(done, hole.span.offset - done);
    if (!text.starts_with(fixed)) return false;
    text.remove_prefix(fixed.size());
    const std::size_t length =
        hole.prose != nullptr ? read_string(text, out.*hole.prose) : number_length(text);
    if (length == 0) return false;
    if (hole.prose == nullptr)
      out.numbers[hole.number] = number::Real::parse(text.substr(0, length));
    text.remove_prefix(length);
    done = hole.span.offset + hole.span.length;
  }
  if (text != own.substr(done)) return false;
  for (const std::size_t i : fixed_numbers_) out.numbers[i] = problem_.numbers[i];
  if (out.structure != problem_.structure) out.structure = problem_.structure;
  return true;
}

std::size_t skeleton_hash(std::string_view text) {
  std::size_t hash = 0;
  const auto add = [&hash](char c) { hash = std::rotl(hash, 7) + static_cast<unsigned char>(c); };
  int depth = 0;
  bool is_prose = false;
  for (const char *at = text.data(), *end = at + text.size(); at < end; ++at) {
    switch (*at) {
      case '"': {
        const std::size_t before = hash;
        const char* start = ++at;
        for (; at < end && *at != '"'; at += *at == '\\' && at + 1 < end ? 2 : 1) add(*at);
        if (at == end) return hash;
        if (is_prose) hash = before;
        const std::string_view string(start, at);
        is_prose = !is_prose && depth == 1 && (string == "title" || string == "note");
        break;
      }
      case '[':
      case '{':
        ++depth;
        add(*at);
        break;
      case ']':
      case '}':
        --depth;
        add(*at);
        break;
      default:
        if (*at == ',' || depth == 1) add(*at);
    }
  }
  return hash;
}

}  // namespace gradstep::problem
