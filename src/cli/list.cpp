// gradstep list: what a problem file can name.
#include "check/report.hpp"
#include "cli/command.hpp"
#include "cli/examples.hpp"
#include "cli/output.hpp"
#include "cli/shared_options.hpp"
#include "explain/listing.hpp"

namespace gradstep::cli {
namespace {

using document::Document;

std::vector<std::string> topics() {
  std::vector<std::string> names = explain::listing_topics();
  names.emplace_back("mistakes");
  names.emplace_back("kinds");
  return names;
}

Document kinds_listing() {
  using document::Prose;
  document::Table table{.header = {Prose{"kind"}, Prose{"what its file shows"}}};
  for (const Kind& kind : kinds()) {
    table.rows.push_back({Prose{kind.name}, Prose{std::string(kind.summary)}});
  }
  return {"Kinds of question",
          {{.why = {"\"gradstep new KIND\" prints a file to start from."}, .blocks = {table}}}};
}

Document listing_of(const std::string& topic) {
  if (topic == "mistakes") return check::slips_listing();
  return topic == "kinds" ? kinds_listing() : explain::listing(topic);
}

Document full_listing() {
  Document all{"What a problem file can name"};
  for (const std::string& topic : topics()) {
    const Document part = listing_of(topic);
    all.sections.push_back({document::Section::Kind::Part, part.title});
    all.sections.insert(all.sections.end(), part.sections.begin(), part.sections.end());
  }
  return all;
}

class List final : public Command {
 public:
  OptionList options() override {
    OptionList options = {{"TOPIC", "", "One topic rather than all", &topic_, topics()}};
    output_.add_to(options);
    return options;
  }

  std::vector<Example> examples() const override {
    return {{"Find your course's equations", "gradstep list conventions"},
            {"Everything, as a web page", "gradstep list -o reference.html"}};
  }

  Status run() override {
    Output output(output_.path());
    output.write(
        render_page(topic_.empty() ? full_listing() : listing_of(topic_), output_.style(output)));
    output.commit();
    return Done;
  }

 private:
  std::string topic_;
  OutputOptions output_{{"text", "markdown", "latex", "html"}};
};

}  // namespace

std::unique_ptr<Command> list_command() {
  return std::make_unique<List>();
}

}  // namespace gradstep::cli
