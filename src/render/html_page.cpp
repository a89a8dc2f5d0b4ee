// What makes an HTML file whole: its head, its style sheet, and the script that reveals the steps.
#include "render/escape.hpp"
#include "render/writers.hpp"

namespace gradstep::render {
namespace {

constexpr std::string_view head = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
:root { color-scheme: light dark; --paper: #fff; --ink: #1c2128; --faint: #5c6672; --rule: #d3d9e0;
  --accent: #1c5d99; --tint: #eef5fc; --good: #176b37; --bad: #b3261e; }
@media screen and (prefers-color-scheme: dark) {
  :root { --paper: #15191e; --ink: #e3e8ee; --faint: #9ba6b2; --rule: #39424d;
    --accent: #86bdf2; --tint: #1b2836; --good: #74d494; --bad: #ff9a91; }
  .ink0 { color: var(--ink); } .ink1 { color: var(--faint); } .ink2 { color: var(--paper); }
  .ink3 { color: var(--accent); } .ink4 { color: #ffa06b; } .ink5 { color: #5fd3a8; }
  .ink6 { color: #e0a3e2; } .ink7 { color: #e8c95a; } .ink8 { color: #8ff0f5; }
}
body { max-width: 50rem; margin: 0 auto; padding: 1rem; background: var(--paper); color: var(--ink);
  font: 1rem/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
article + article { margin-top: 3.5rem; }
h1 { font-size: 1.5rem; line-height: 1.25; }
h2, h3 { margin: 1.5rem 0 .3rem; font-size: 1.05rem; color: var(--accent); break-after: avoid; }
.part > h2, .answers > h2 { font-size: 1.2rem; color: inherit; border-bottom: 1px solid var(--rule); }
p { margin: .4rem 0; }
.remark { color: var(--faint); font-size: .9em; }
.good { color: var(--good); }
.bad { color: var(--bad); }
.note { padding-left: .7em; border-left: 3px solid var(--rule); }
math { font-family: "Latin Modern Math", "STIX Two Math", "Cambria Math", math; font-size: 1.13em; }
mover > mo { padding: 0 0 .12em .1em; }
mtable { margin: .15em .2em; padding: .1em .15em; border: solid; border-width: 0 1px; --tip: linear-gradient(currentColor 0 0);
  background: var(--tip) 0 0, var(--tip) 100% 0, var(--tip) 0 100%, var(--tip) 100% 100%;
  background-size: .3em 1px; background-repeat: no-repeat; }
mtd { padding: .2em .4em; text-align: right; text-align: -webkit-right; }
p, .line, .facts, .table { overflow: auto hidden; }
.line, .facts, .calculation, .items { display: flex; flex-wrap: wrap; align-items: baseline; }
.line, .facts { gap: 0 1.2em; break-inside: avoid; }
.line { padding: .15em 0 .15em min(1.2em, 2vw); }
.nested { margin-left: min(1.5em, 4vw); }
.facts > b { min-width: 4.5em; }
.facts > .items:first-child { padding-left: min(1.2em, 2vw); }
.item { flex-wrap: nowrap; gap: 0 .3em; padding: .2em 0; }
.line:has(> b) { padding-left: 0; }
.line > b { margin-right: -.9em; }
.item > b, .line > b { min-width: 1.8em; }
figure { margin: 1.2rem 0; break-inside: avoid; }
figure > div { overflow: auto hidden; }
svg { display: block; max-width: 100%; height: auto; margin: auto; }
figcaption { margin-top: .3em; color: var(--faint); font-size: .9em; text-align: center; }
.items { flex: 1 1 15em; gap: 0 1.8em; min-width: 0; }
.calculation { max-width: 100%; }
.terms { flex: 1 1 0; min-width: min-content; }
.calculation > :not(.terms) { padding: .2em 0; }
/* An inline table, unlike an inline block, stands on its first line. */
.term { display: inline-table; padding: .2em 0 .2em 1.4em; text-indent: -1.4em; }
.term math { margin-block: .1em; text-indent: 0; }
.answers .calculation { box-sizing: border-box; margin: .15em 0; padding: .1em .7em; overflow: auto hidden;
  border: 1px solid var(--accent); border-radius: .35em; background: var(--tint); }
table { margin: .6rem 0; border-collapse: collapse; font-variant-numeric: tabular-nums; overflow-wrap: normal; }
th, td { padding: .2em .7em; text-align: left; vertical-align: baseline; border-bottom: 1px solid var(--rule); }
th { border-color: var(--faint); }
.number { text-align: right; }
td.number { white-space: nowrap; }
.unseen::after { content: attr(data-digits); visibility: hidden; }
nav { margin: 1rem 0; }
button { margin-right: .5em; padding: .55em 1em; font: inherit; color: var(--accent); background: var(--tint);
  border: 1px solid var(--accent); border-radius: .35em; cursor: pointer; }
@media screen { .waiting { display: none; } }
@media print { nav { display: none; } body { max-width: none; padding: 0; font-size: 10.5pt; }
  .table { overflow: visible; } th, td { padding-inline: .4em; } table { overflow-wrap: anywhere; } }
</style>
)";

// The buttons are made here, so a reader without scripts sees every step and no dead button.
constexpr std::string_view page_tail = R"(</main>
<script>
for (const article of document.querySelectorAll("article")) {
  const sections = [...article.querySelectorAll("section")];
  const first = sections.findIndex(section => section.matches(".part, .stage"));
  if (first < 0) continue;
  const nav = document.createElement("nav");
  const next = nav.appendChild(document.createElement("button"));
  const all = nav.appendChild(document.createElement("button"));
  let shown = sections.length;
  const show = count => {
    shown = count;
    const done = shown === sections.length;
    sections.forEach((section, index) => section.classList.toggle("waiting", index >= shown));
    next.textContent = done ? "Reveal the steps one at a time" : "Next step";
    all.hidden = done;
  };
  next.onclick = () => {
    if (shown === sections.length) {
      show(first);
    } else {
      show(Math.min(shown + (sections[shown].matches(".part") ? 2 : 1), sections.length));
    }
    const done = shown === sections.length;
    done ? article.append(nav) : sections[shown].before(nav);
    next.focus();
  };
  all.textContent = "Show all";
  all.onclick = () => show(sections.length);
  sections[first].before(nav);
  show(sections.length);
}
</script>
</body>
</html>
)";

}  // namespace

void write_html_opening(std::string& out, std::string_view title) {
  out += head;
  spell(out, "<title>#</title>\n</head>\n<body>\n<main>\n",
        [&] { append_html(out, title.empty() ? "Worked solution" : title); });
}

void write_html_closing(std::string& out) {
  out += page_tail;
}

}  // namespace gradstep::render
