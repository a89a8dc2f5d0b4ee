// QTI 1.2 as Canvas reads it. An item holds one number or one set of options, so each states the
// whole question, and Canvas draws one variant from each group of like items.
#include <fmt/format.h>

#include <map>

#include "export/exam.hpp"
#include "export/exam_wording.hpp"
#include "export/zip.hpp"
#include "generate/margins.hpp"
#include "solution/entries.hpp"

namespace gradstep::exporting {
namespace {

using generate::Asked;
using generate::decimal_text;
using generate::Item;
using generate::Option;
using generate::Part;

/// Canvas's page rounds what is typed to 4 decimals.
constexpr generate::SiteArithmetic canvas_arithmetic{
    .decimals = 4, .significant = 14, .smallest = 1e-4};
/// In bytes of HTML.
constexpr std::size_t longest_question = 16'000, longest_comment = 5'000;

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
<selection_extension><points_per_item>{:g}</points_per_item></selection_extension></selection></selection_ordering>
{}</section>
)";

constexpr std::string_view item_form = R"(<item ident="{ident}" title="{title}">
<itemmetadata><qtimetadata>
<qtimetadatafield><fieldlabel>question_type</fieldlabel><fieldentry>{type}</fieldentry></qtimetadatafield>
<qtimetadatafield><fieldlabel>points_possible</fieldlabel><fieldentry>{points:g}</fieldentry></qtimetadatafield>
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
    if (html.empty() || html.size() > longest_comment) return;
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

Response response_to(const Item& item, const Asked& asked, std::size_t entry,
                     std::string_view ident) {
  if (!asked.options.empty()) return chosen(item, asked.options, asked.answer.shape, ident);
  const generate::Gap& gap = asked.gaps[entry];
  return gap.options.empty() ? typed(gap.right) : chosen(item, gap.options, {}, ident);
}

/// `index` is that of the one entry that is wanted, if the answer has several.
std::string question_html(const Item& item, const Part& part, const Asked& asked,
                          const std::string& label, const std::string& index) {
  std::string wanted = index.empty() ? "" : "entry " + index;
  if (part.asks.size() > 1) wanted += (index.empty() ? "" : " of ") + prose_html(asked.name);
  std::string html = statement_html(item, label) + part_html(part);
  if (!wanted.empty()) html += "<p>Give " + wanted + " alone.</p>";
  if (html.size() <= longest_question) return html;
  throw Error(fmt::format("a question takes {} bytes, and Canvas takes at most {}", html.size(),
                          longest_question),
              {}, "give it less data, or leave out its {{figure}}");
}

/// Importers match quizzes by identifier, so different quizzes must not share one.
std::string identifier_of(generate::Exam& exam, const generate::ItemStyle& items) {
  generate::Random hash = generate::Random(exam.settings.seed).branch(items.choices);
  hash = hash.branch_by(exam.title());
  for (generate::ExamProblem& problem : exam.problems())
    hash = hash.branch_by(problem.family.line(problem.draw(1)));
  return fmt::format("gradstep_{:016x}", hash.next());
}

/// The groups of one problem: one for each ask with options, or for each entry of its answer.
class Groups {
 public:
  Groups(const std::string& quiz, const generate::Exam& exam, std::size_t problem)
      : ident_(fmt::format("{}_{}", quiz, problem + 1)),
        name_(problem_name(exam, problem)),
        problem_(problem),
        is_exam_file_(exam.settings.is_exam_file) {}

  void add(const Item& item, std::size_t variant) {
    // Feedback is the fullest key that Canvas keeps whole.
    std::string key = key_html(item);
    if (key.size() > longest_comment) key = key_html(item, true);
    std::size_t asks = 0, answers = 0;
    for (const Part& part : item.parts) {
      for (const Asked& asked : part.asks) {
        const std::size_t count = asked.options.empty() ? asked.gaps.size() : 1;
        for (std::size_t entry = 0; entry < count; ++entry) {
          const std::string index = count > 1 ? solution::index_of(asked.answer.shape, entry) : "";
          Group& group = groups_[{asks, entry}];
          group.ident = fmt::format("{}_{}_{}", ident_, asks + 1, entry + 1);
          group.title = xml_text(
              fmt::format("{}: {}{}", name_, asked.answer.ask, index.empty() ? "" : " " + index));
          if (item.has_points || is_exam_file_)
            group.points = part.points / static_cast<double>(part.asks.size() * count);
          const std::string label = generate::quiz_label(problem_ + 1, variant, ++answers);
          const std::string ident = fmt::format("{}_v{}", group.ident, variant);
          Response response = response_to(item, asked, entry, ident);
          response.add_feedback("general", "<other/>", key);
          group.items += fmt::format(
              item_form, fmt::arg("ident", ident), fmt::arg("points", group.points),
              fmt::arg("title", fmt::format("{} (variant {})", group.title, variant)),
              fmt::arg("type", response.type),
              fmt::arg("question", material(question_html(item, part, asked, label, index))),
              fmt::arg("field", response.field), fmt::arg("triggers", response.triggers),
              fmt::arg("right", response.right), fmt::arg("feedback", response.feedback));
        }
        ++asks;
      }
    }
  }

  void write(std::string& out) const {
    for (const auto& [place, group] : groups_)
      out += fmt::format(group_form, group.ident, group.title, group.points, group.items);
  }

 private:
  struct Group {
    std::string ident;
    std::string title;
    double points = 1;
    std::string items;
  };

  std::string ident_;
  std::string name_;
  std::size_t problem_;
  bool is_exam_file_;
  std::map<std::pair<std::size_t, std::size_t>, Group> groups_;  ///< By ask and entry.
};

}  // namespace

void write_qti(const Sink& sink, generate::Exam& exam, generate::ItemStyle items) {
  items.site = canvas_arithmetic;
  const std::string ident = identifier_of(exam, items);
  std::string sections;
  for (std::size_t problem = 0; problem < exam.problems().size(); ++problem) {
    Groups groups(ident, exam, problem);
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
