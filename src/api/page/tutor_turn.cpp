// The tutor for a caller that keeps nothing alive between turns: its state travels as text.
#include <algorithm>

#include "api/batch/problem_reader.hpp"
#include "api/page/requests.hpp"
#include "base/json_writer.hpp"
#include "base/text.hpp"
#include "tutor/tutor.hpp"

namespace gradstep::api {
namespace {

/// In the order of tutor::Outcome.
constexpr std::string_view outcome_names[] = {"open", "right", "shown", "skipped"};

std::string_view outcome_name(const tutor::Record& record) {
  return outcome_names[static_cast<std::size_t>(record.outcome)];
}

/// [place, [outcome, answer, wrong tries, hints, slip, ...], ...]
std::string state_as_text(const tutor::State& state) {
  std::string text;
  JsonWriter json(text);
  json.array([&] {
    json.number(state.place);
    for (const tutor::Record& record : state.records) {
      json.array([&] {
        json.string(outcome_name(record));
        json.string(record.answer);
        json.number(record.wrong_tries);
        json.number(record.hints);
        for (const check::Slip* slip : record.slips) json.string(slip->name);
      });
    }
  });
  return text;
}

tutor::State state_from_text(const std::string& text) {
  const auto require = [](bool holds) {
    if (!holds) throw Error("`state` is not one that the tutor gave");
  };
  const auto count = [&](const Json& json) {
    const std::int64_t whole = as_whole(json.text).value_or(-1);
    require(whole >= 0 && whole <= INT32_MAX);
    return static_cast<std::size_t>(whole);
  };
  const Json root = parse_json(text);
  require(!root.items.empty());
  tutor::State state{.place = count(root.items[0])};
  for (const Json& row : std::span(root.items).subspan(1)) {
    const std::span<const Json> cells = row.items;
    require(cells.size() >= 4);
    const auto* outcome = std::ranges::find(outcome_names, cells[0].text);
    require(outcome != std::end(outcome_names));
    tutor::Record& record = state.records.emplace_back(
        tutor::Record{static_cast<tutor::Outcome>(outcome - outcome_names), cells[1].text,
                      count(cells[2]), count(cells[3])});
    for (const Json& slip : cells.subspan(4)) record.slips.push_back(&check::slip_named(slip.text));
  }
  return state;
}

void write_step(JsonWriter& json, const tutor::Step& step, const tutor::Record& record) {
  json.object([&] {
    json.key("ask").string(step.answer.ask);
    json.key("name").string(html_of(step.name));
    json.key("sentence").string(html_of(step.sentence));
    json.key("shape").array(step.answer.shape, [&](std::size_t size) { json.number(size); });
    json.key("is_asked").boolean(step.is_asked);
    json.key("outcome").string(outcome_name(record));
    json.key("answer").string(record.answer);
  });
}

std::string turn_as_json(const tutor::Tutor& teacher, tutor::Tutor::Reply reply) {
  const tutor::Lesson& lesson = teacher.lesson();
  std::string out;
  JsonWriter json(out);
  json.object([&] {
    json.key("question").string(html_of(lesson.question));
    json.key("steps").array([&] {
      for (std::size_t i = 0; i < lesson.steps.size(); ++i) {
        write_step(json, lesson.steps[i], teacher.state().records[i]);
      }
    });
    json.key("place").number(teacher.state().place);
    json.key("reply").string(html_of(std::move(reply)));
    if (teacher.is_over()) json.key("closing").string(html_of(teacher.closing()));
    json.key("state").string(state_as_text(teacher.state()));
  });
  return out;
}

}  // namespace

OptionList TutorRequest::options() {
  OptionList options = {
      {.name = "PROBLEM", .help = "A problem file", .target = &path, .required = true},
      {"--state", "STATE", "What the turn before gave as its state", &state},
      {"--say", "LINE", "A value, or one of hint, show, skip, back and quit", &line}};
  changes.add_to(options);
  return options;
}

Status TutorRequest::carry_out(Host& host) const {
  const Input input{.path = path};
  const auto source = std::make_shared<const Source>(read_one_problem(host, input));
  const std::optional<tutor::State> earlier =
      state.empty() ? std::nullopt : std::optional(state_from_text(state));
  host.write_whole("-", in_source(source, [&] {
                     tutor::Tutor teacher(problem::load(*source, input.folder(host), overrides()),
                                          changes.solving(host));
                     if (earlier) teacher.resume(*earlier);
                     tutor::Tutor::Reply reply =
                         line.empty() ? tutor::Tutor::Reply{} : teacher.hear(line);
                     return turn_as_json(teacher, std::move(reply));
                   }));
  return Done;
}

}  // namespace gradstep::api
