#include "cli/command.hpp"

#include <map>

namespace gradstep::cli {

std::span<const Command> commands() {
  static const std::vector<Command> all = [] {
    std::vector<Command> rows(api::commands().begin(), api::commands().end());
    rows.push_back({"new", "Print a commented problem file to start from", new_command});
    rows.push_back({"manual", "Print the man page", manual_command});
    rows.push_back({"completions", "Print the completion script for a shell", completions_command});
    return rows;
  }();
  return all;
}

std::vector<Example> examples_of(const Command& command) {
  const std::map<std::string_view, std::vector<Example>> examples = {
      {"solve",
       {
           {"A worked solution", "gradstep solve problem.json"},
           {"A formula needs no file",
            "gradstep solve --loss '(w-3)^2' --start w=0 --rate 0.1 --steps 3"},
           {"One number, with another learning rate",
            "gradstep solve problem.json --set learning_rate=0.5 --ask w --format value"},
           {"As on paper, rounding each line", "gradstep solve problem.json --decimals 3 --carry"},
           {"A folder of problems as one answer key", "gradstep solve homework/ -o key.html"},
           {"A find-the-error exercise", "gradstep solve problem.json --mistake no-lookahead"},
           {"Answers for a script", "gradstep solve set.jsonl --format json --answers-only"},
       }},
      {"derive",
       {{"Every name is a single number", "gradstep derive 'ln(1 + exp(-y*w*x))' --by w"},
        {"With vectors and matrices",
         "gradstep derive 'x^T A x' --by x --letters 'A[n,n], x[n]' --hessian"}}},
      {"check",
       {{"Find where you went wrong",
         "gradstep check problem.json --answer 'grad(w)=-0.019' --answer w=2.43"},
        {"A nudge, without the answer", "gradstep check problem.json answers.json --hint"},
        {"Be asked for each value in turn", "gradstep check problem.json"},
        {"Mark a class, each on their own version of an exam",
         "gradstep check midterm/ --class responses.csv -o marks/"}}},
      {"generate",
       {{"A whole exam with keys and rubrics, from the file of gradstep new exam",
         "gradstep generate midterm.json -o midterm/"},
        {"A sheet for each of 30 students, and worked keys apart",
         "gradstep generate q.json --count 30 --seed 7 -o exam.tex --key-file key.tex"},
        {"The same variants, to mark against with gradstep check --class",
         "gradstep generate q.json --count 30 --seed 7 -o variants.jsonl"},
        {"Two problems as one multiple-choice exam",
         "gradstep generate q1.json q2.json --count 4 --choices 4 -o exam.html"},
        {"A question bank for Moodle; quiz.zip would be for Canvas",
         "gradstep generate q.json --count 50 -o quiz.xml"}}},
      {"compare",
       {{"Find the convention that gives your course's answer", "gradstep compare problem.json"},
        {"One quantity, for a spreadsheet",
         "gradstep compare problem.json --ask w -o conventions.csv"}}},
      {"list",
       {{"Find your course's equations", "gradstep list conventions"},
        {"Everything, as a web page", "gradstep list -o reference.html"}}},
      {"schema",
       {{R"(Save it, then add "$schema": "gradstep.schema" to a problem file)",
         "gradstep schema -o gradstep.schema"}}},
      {"new",
       {{"See what each kind is", "gradstep new"},
        {"Start a file", "gradstep new backpropagation -o network.json"},
        {"See how a kind is solved", "gradstep new nesterov | gradstep solve -"}}},
      {"manual", {{"Save it, to read with man -l gradstep.1", "gradstep manual -o gradstep.1"}}},
      {"completions", {{"Turn them on in this bash", "source <(gradstep completions bash)"}}},
  };
  return examples.at(command.name);
}

}  // namespace gradstep::cli
