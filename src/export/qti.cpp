// QTI 1.2 as Canvas reads it. An item holds one number or one set of options, so each states the
// whole question, and Canvas draws one variant from each group of like items.
#include <fmt/core.h>

#include <map>

#include "export/exam.hpp"
#include "export/exam_wording.hpp"
#include "export/zip.hpp"
#include "generate/margins.hpp"
#include "solution/entries.hpp"

namespace gradstep::exporting {
namespace {

using generate::decimal_text;
using generate::Item;
using generate::Option;
using generate::Part;

/// Canvas turns an entry below this into 0.
constexpr double smallest_entry = 1e-4;

constexpr std::string_view declaration = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";

constexpr std::string_view manifest =
    R"(<manifest identifier="{0}_manifest" xmlns="http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1">
<metadata><schema>IMS Content</schema><schemaversion>1.1.3</schemaversion></metadata>
<organizations/>
<resources><resource identifier="{0}" type="imsqti_xmlv1p2"><file href="{0}/{0}.xml"/></resource></resources>
</manifest>
)";

constexpr std::string_view assessment =
    R"(<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
<assessment ident="{}" title="{}">
<section ident="root_section">
{}</section>
</assessment>
</questestinterop>
)";

constexpr std::string_view group_form = R"(<section ident="{}" title="{}">
<selection_ordering><selection><selection_number>1</selection_number>
<selection_extension><points_per_item>1</points_per_item></selection_extension></selection></selection_ordering>
{}</section>
)";

constexpr std::string_view item_form = R"(<item ident="{ident}" title="{title}">
<itemmetadata><qtimetadata>
<qtimetadatafield><fieldlabel>question_type</fieldlabel><fieldentry>{type}</fieldentry></qtimetadatafield>
<qtimetadatafield><fieldlabel>points_possible</fieldlabel><fieldentry>1</fieldentry></qtimetadatafield>
</qtimetadata></itemmetadata>
<presentation>{question}
{field}</presentation>
<resprocessing><outcomes><decvar varname="SCORE" vartype="Decimal" minvalue="0" maxvalue="100"/></outcomes>
{triggers}<respcondition continue="No"><conditionvar>{right}</conditionvar><setvar action="Set" varname="SCORE">100</setvar></respcondition>
</resprocessing>
{feedback}</item>
)";

std::string material(std::string_view html) {
  return fmt::format("<material><mattext texttype=\"text/html\">{}</mattext></material>",
                     xml_text(html));
}

std::string test(std::string_view relation, std::string_view value) {
  return fmt::format("<{0} respident=\"response1\">{1}</{0}>", relation, value);
}

/// How an item is answered and marked.
struct Response {
  std::string_view type;
  std::string field;
  std::string right;
  std::string triggers;
  std::string feedback;

  void add_feedback(std::string_view ident, std::string_view condition, std::string_view html) {
    if (html.empty()) return;
    triggers += fmt::format(
        "<respcondition continue=\"Yes\"><conditionvar>{}</conditionvar>"
        "<displayfeedback feedbacktype=\"Response\" linkrefid=\"{}_fb\"/></respcondition>\n",
        condition, ident);
    feedback +=
        fmt::format("<itemfeedback ident=\"{}_fb\"><flow_mat>{}</flow_mat></itemfeedback>\n", ident,
                    material(html));
  }
};

/// Canvas gives full marks for every number listed, so the slips' values are left out.
Response typed(const generate::Target& right) {
  return {
      "numerical_question",
      "<response_str ident=\"response1\" rcardinality=\"Single\"><render_fib fibtype=\"Decimal\">"
      "<response_label ident=\"answer1\"/></render_fib></response_str>",
      fmt::format("<or>{}<and>{}{}</and></or>", test("varequal", decimal_text(right.value)),
                  test("vargte", decimal_text(right.value - right.tolerance)),
                  test("varlte", decimal_text(right.value + right.tolerance)))};
}

Response chosen(const Item& item, std::span<const Option> options, const number::Shape& shape,
                std::string_view item_ident) {
  Response response{"multiple_choice_question",
                    "<response_lid ident=\"response1\" rcardinality=\"Single\"><render_choice>\n"};
  for (std::size_t i = 0; i < options.size(); ++i) {
    const std::string ident = fmt::format("{}_{}", item_ident, letter_of_option(i));
    response.field += fmt::format("<response_label ident=\"{}\">{}</response_label>\n", ident,
                                  material(prose_html(value_of(options[i], shape))));
    if (options[i].is_right) response.right = test("varequal", ident);
    response.add_feedback(ident, test("varequal", ident),
                          explanation_html(item, options[i].explanation));
  }
  response.field += "</render_choice></response_lid>";
  return response;
}

/// Importers match quizzes by identifier, so different quizzes must not share one.
std::string identifier_of(generate::Exam& exam, const generate::ItemStyle& items) {
  generate::Random hash = generate::Random(exam.seed()).branch(items.choices);
  const auto add = [&hash](std::string_view text) {
    for (const unsigned char byte : text) hash = hash.branch(byte);
  };
  add(exam.title());
  for (generate::ExamProblem& problem : exam.problems()) add(problem.family.line(problem.draw(1)));
  return fmt::format("gradstep_{:016x}", hash.next());
}

/// The groups of one problem: one for each ask with options, or for each entry of its answer.
class Groups {
 public:
  Groups(std::string ident, std::string name) : ident_(std::move(ident)), name_(std::move(name)) {}

  void add(const Item& item, std::size_t variant) {
    const std::string statement = statement_html(item), key = key_html(item);
    for (std::size_t ask = 0; ask < item.parts.size(); ++ask) {
      const Part& part = item.parts[ask];
      const std::size_t count = part.options.empty() ? part.gaps.size() : 1;
      for (std::size_t entry = 0; entry < count; ++entry) {
        const std::string index = count > 1 ? solution::index_of(part.answer.shape, entry) : "";
        Group& group = groups_[{ask, entry}];
        group.ident = fmt::format("{}_{}_{}", ident_, ask + 1, entry + 1);
        group.title = xml_text(
            fmt::format("{}: {}{}", name_, part.answer.ask, index.empty() ? "" : " " + index));
        const std::string ident = fmt::format("{}_v{}", group.ident, variant);
        Response response =
            !part.options.empty() ? chosen(item, part.options, part.answer.shape, ident)
            : part.gaps[entry].options.empty() ? typed(part.gaps[entry].right)
                                               : chosen(item, part.gaps[entry].options, {}, ident);
        response.add_feedback("general", "<other/>", key);
        const std::string question =
            fmt::format("{}<p>{}{}</p>", statement, prose_html(part.wording),
                        index.empty() ? "" : " Give entry " + index + " alone.");
        group.items +=
            fmt::format(item_form, fmt::arg("ident", ident),
                        fmt::arg("title", fmt::format("{} (variant {})", group.title, variant)),
                        fmt::arg("type", response.type), fmt::arg("question", material(question)),
                        fmt::arg("field", response.field), fmt::arg("triggers", response.triggers),
                        fmt::arg("right", response.right), fmt::arg("feedback", response.feedback));
      }
    }
  }

  void write(std::string& out) const {
    for (const auto& [place, group] : groups_)
      out += fmt::format(group_form, group.ident, group.title, group.items);
  }

 private:
  struct Group {
    std::string ident;
    std::string title;
    std::string items;
  };

  std::string ident_;
  std::string name_;
  std::map<std::pair<std::size_t, std::size_t>, Group> groups_;  ///< By ask and entry.
};

}  // namespace

void write_qti(const Sink& sink, generate::Exam& exam, generate::ItemStyle items) {
  items.gaps = true;
  items.smallest_typed = smallest_entry;
  const std::string ident = identifier_of(exam, items);
  std::string sections;
  for (std::size_t problem = 0; problem < exam.problems().size(); ++problem) {
    Groups groups(fmt::format("{}_{}", ident, problem + 1), problem_name(exam, problem));
    const std::size_t variants = exam.variants_of(problem);
    for (std::size_t variant = 1; variant <= variants; ++variant)
      groups.add(exam.item(problem, variant, items), variant);
    groups.write(sections);
  }
  const std::string title = xml_text(exam.title().empty() ? "Quiz" : exam.title());
  const ZippedFile files[] = {
      {"imsmanifest.xml", std::string(declaration) + fmt::format(manifest, ident)},
      {fmt::format("{0}/{0}.xml", ident),
       std::string(declaration) + fmt::format(assessment, ident, title, sections)}};
  sink(zip_archive(files));
}

}  // namespace gradstep::exporting
