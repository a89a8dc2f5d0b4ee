#include "tutor/tutor.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/spelling.hpp"
#include "base/text.hpp"

namespace gradstep::tutor {
namespace {

using check::Finding;
using check::Verdict;
using document::Paragraph;
using document::Tone;

/// After this many wrong tries, the step is shown.
constexpr std::size_t most_tries = 3;

void say(Tutor::Reply& reply, std::string_view text, Tone tone = Tone::Plain) {
  reply.emplace_back(Paragraph{{std::string(trim(text))}, tone});
}

template <class Item>
void add_once(std::vector<Item>& items, const Item& item) {
  if (std::ranges::find(items, item) == items.end()) items.push_back(item);
}

bool is_unaided(const Record& record) {
  return record.outcome == Outcome::Right && record.wrong_tries == 0 && record.hints == 0;
}

/// It says nothing of the student's work, so it costs no try.
bool is_typing_error(const Finding& finding) {
  const std::size_t wanted = finding.expected.entries.size();
  return finding.verdict == Verdict::Unreadable || finding.is_too_short ||
         (finding.verdict == Verdict::Wrong && wanted > 0 && finding.entries.size() != wanted);
}

}  // namespace

Tutor::Tutor(const problem::Problem& problem, const solution::Options& options,
             check::Tolerance tolerance, bool keeps_answers)
    : lesson_(problem, options),
      checker_(problem, lesson_.asks, options, tolerance),
      keeps_answers_(keeps_answers),
      state_{.records = std::vector<Record>(lesson_.steps.size())} {}

void Tutor::resume(State state) {
  if (state.records.size() != lesson_.steps.size() || state.place > state.records.size()) {
    throw Error("the tutor's state is not that of this problem");
  }
  state_ = std::move(state);
}

bool Tutor::is_all_right() const {
  return std::ranges::all_of(state_.records,
                             [](const Record& each) { return each.outcome == Outcome::Right; });
}

Tutor::Reply Tutor::hear(std::string_view line) {
  const std::string word = to_lower(trim(line));
  Reply reply;
  if (word == "back") {
    if (state_.place == 0) say(reply, "This is the first step.");
    if (state_.place > 0) --state_.place;
  } else if (is_over() || word == "quit" || word == "q") {
    state_.place = lesson_.steps.size();
  } else if (word == "hint" || word == "?") {
    hint(reply);
  } else if (word == "show") {
    show(reply);
  } else if (word == "skip") {
    leave_as(Outcome::Skipped);
  } else if (word.empty() || word == "help") {
    say(reply, "Type the value, or one of hint, show, skip, back and quit.");
  } else {
    mark(line, reply);
  }
  return reply;
}

/// Going back never changes how a step that was finished counts.
void Tutor::leave_as(Outcome outcome) {
  Outcome& kept = record().outcome;
  if (kept == Outcome::Open || kept == Outcome::Skipped) kept = outcome;
  ++state_.place;
}

void Tutor::mark(std::string_view answer, Reply& reply) {
  // The earlier values are given too, since the student goes on from them as they were rounded.
  std::vector<std::string> answers(lesson_.steps.size());
  for (std::size_t i = 0; i < state_.place; ++i) answers[i] = state_.records[i].answer;
  answers[state_.place] = answer;
  const check::Findings findings = checker_.mark(lesson_.problem, answers);
  const Finding& finding = *std::ranges::find(findings, state_.place, &Finding::ask);
  if (is_accepted(finding.verdict)) {
    say(reply, "Right. " + finding.remark, Tone::Good);
    record().answer = finding.given;
    leave_as(Outcome::Right);
  } else if (is_typing_error(finding)) {
    const std::string remark = capitalized(finding.remark);
    say(reply, fmt::format("{}{} That costs no try.", remark, remark.ends_with('.') ? "" : "."),
        Tone::Note);
  } else {
    correct(finding, reply);
  }
}

void Tutor::correct(const Finding& finding, Reply& reply) {
  std::vector<std::string> slips;
  for (const check::Mistake* mistake : finding.mistakes) {
    if (!finding.is_pair && !slips.empty()) break;
    slips.push_back(in_quotes(mistake->slip->name));
    add_once(record().slips, mistake->slip);
  }
  const bool is_last_try = ++record().wrong_tries >= most_tries && !keeps_answers_;
  const std::string named = slips.empty()
                                ? ""
                                : fmt::format(" It looks like the slip{} {}.",
                                              slips.size() > 1 ? "s" : "", list_words(slips));
  say(reply, fmt::format("Not yet.{} {}", named, check::feedback(finding, !is_last_try)),
      Tone::Bad);
  const std::size_t wrong = finding.wrong_entries.size();
  if (wrong > 0 && wrong < finding.entries.size()) {
    say(reply,
        fmt::format("{} of the {} entries {} right.", finding.entries.size() - wrong,
                    finding.entries.size(), finding.entries.size() - wrong == 1 ? "is" : "are"));
  }
  if (is_last_try) {
    show(reply);
  } else if (slips.empty()) {
    hint(reply);
  }
}

void Tutor::hint(Reply& reply) {
  const Help help = lesson_.help(state_.place);
  if (record().hints >= help.hints.size()) {
    say(reply,
        fmt::format("There are no {}hints for this step{}.", help.hints.empty() ? "" : "more ",
                    keeps_answers_ ? "" : "; \"show\" works it out"));
    return;
  }
  const std::vector<document::Block>& next = help.hints[record().hints++];
  say(reply, fmt::format("Hint {} of {}:", record().hints, help.hints.size()));
  reply.insert(reply.end(), next.begin(), next.end());
}

void Tutor::show(Reply& reply) {
  if (keeps_answers_) {
    say(reply, "No answers are shown in this lesson; \"skip\" goes on without this one.");
    return;
  }
  const Step& step = lesson_.steps[state_.place];
  const Help help = lesson_.help(state_.place);
  reply.insert(reply.end(), help.working.begin(), help.working.end());
  record().answer = check::right_answer_text({.expected = step.answer});
  document::Prose sentence = {"Go on from "};
  sentence.insert(sentence.end(), step.name.begin(), step.name.end());
  sentence.emplace_back(fmt::format(" = {}.", record().answer));
  reply.emplace_back(Paragraph{std::move(sentence)});
  leave_as(Outcome::Shown);
}

Tutor::Reply Tutor::closing() const {
  const std::vector<Record>& records = state_.records;
  const auto right = std::ranges::count(records, Outcome::Right, &Record::outcome);
  const auto unaided = std::ranges::count_if(records, is_unaided);
  Reply reply;
  say(reply,
      fmt::format("You got {} of {} right{}.", right, records.size(),
                  unaided == right ? "" : fmt::format(", {} of them without help", unaided)),
      is_all_right() ? Tone::Good : Tone::Plain);

  std::vector<const check::Slip*> slips;
  std::vector<std::string> stages;
  for (std::size_t i = 0; i < records.size(); ++i) {
    for (const check::Slip* slip : records[i].slips) add_once(slips, slip);
    const bool was_not_reached = records[i].outcome == Outcome::Open && records[i].wrong_tries == 0;
    if (is_unaided(records[i]) || was_not_reached) continue;
    const std::string stage = lesson_.help(i).stage;
    add_once(stages, in_quotes(stage.empty() ? lesson_.asks[i].typed.text : stage));
  }
  if (!stages.empty()) say(reply, fmt::format("Practise {}.", list_words(stages)));
  for (const check::Slip* slip : slips) {
    say(reply, fmt::format("Watch for {}. {}", in_quotes(slip->name), slip->explanation),
        Tone::Note);
  }
  if (unaided == std::ssize(records)) say(reply, "There is nothing left to practise here.");
  return reply;
}

}  // namespace gradstep::tutor
