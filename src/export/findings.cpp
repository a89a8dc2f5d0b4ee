#include "export/findings.hpp"

#include "check/report.hpp"
#include "export/data.hpp"

namespace gradstep::exporting {
namespace {

void write_finding(JsonWriter& json, const check::Finding& finding, bool hint) {
  const solution::Answer& right = finding.expected;
  json.key("ask").string(right.ask);
  if (finding.entries.empty()) {
    json.key("given").string(finding.given);
  } else {
    write_nested(json.key("given"), check::given_shape(finding),
                 [&](std::size_t i) { json.string(finding.entries[i].text); });
  }
  if (!hint && check::is_in_letters(right)) {
    json.key("expected").string(check::right_answer_text(finding));
  } else if (!hint) {
    write_nested(json.key("expected"), right.shape,
                 [&](std::size_t i) { json.string(right.entries[i].printed.text); });
  }
  json.key("verdict").string(name_of(finding.verdict));
  json.key("mistakes").array(finding.mistakes, [&](const check::Mistake* mistake) {
    json.string(mistake->slip->name);
  });
  json.key("together").boolean(finding.is_pair);
  json.key("built_on").strings(finding.built_on);
  json.key("feedback").string(feedback(finding, hint));
}

}  // namespace

void write_results(JsonWriter& json, const check::Findings& findings, bool hint) {
  json.key("results").array(findings, [&](const check::Finding& finding) {
    json.object([&] { write_finding(json, finding, hint); });
  });
  const check::Finding* first = first_wrong(findings);
  json.key("first_wrong");
  first != nullptr ? json.string(first->expected.ask) : json.null();
}

}  // namespace gradstep::exporting
