// Checking with someone there to ask: the tutor, line by line.
#include <fmt/format.h>

#include "api/requests/check_job.hpp"
#include "tutor/tutor.hpp"

namespace gradstep::api {

Status tutor_on_terminal(const CheckJob& job, const problem::Problem& problem) {
  tutor::Tutor teacher(problem, job.solving, job.tolerance, job.hint);
  const auto show = [&](const document::Document& document) {
    std::string out;
    render::write_document(out, document, job.style);
    job.output.write(out + "\n");
  };
  const auto say = [&](tutor::Tutor::Reply reply) {
    if (!reply.empty()) show({{}, {{.blocks = std::move(reply)}}});
  };
  show(teacher.lesson().question);
  say(teacher.hear("help"));
  while (!teacher.is_over()) {
    const std::vector<tutor::Step>& steps = teacher.lesson().steps;
    const tutor::Step& step = steps[teacher.state().place];
    document::Prose request = {fmt::format("[{}/{}] ", teacher.state().place + 1, steps.size())};
    request.insert(request.end(), step.sentence.begin(), step.sentence.end());
    if (!step.answer.shape.empty()) {
      request.emplace_back(fmt::format(" It is {}.", number::describe(step.answer.shape)));
    }
    std::string out;
    render::write_document(out, {{}, {{.blocks = {document::Paragraph{request}}}}}, job.style);
    job.output.write(out);
    say(teacher.hear(job.host.read_line().value_or("quit")));
  }
  say(teacher.closing());
  job.output.commit();
  return teacher.is_all_right() ? Done : WrongAnswer;
}

}  // namespace gradstep::api
