// Measures the page in each frame, and leaves the results as JSON for documents_test.py.
function overlaps(page) {
  const found = [];
  for (const picture of page.querySelectorAll("svg")) {
    const labels = [...picture.querySelectorAll("text")];
    const boxes = labels.map(label => label.getBBox());
    const frame = picture.viewBox.baseVal;
    boxes.forEach((a, i) => {
      if (a.x < 0 || a.x + a.width > frame.width) found.push(`cut off: ${labels[i].textContent}`);
      boxes.slice(0, i).forEach((b, j) => {
        const across = Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x);
        const down = Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y);
        // A box is as tall as its font's line, which is a little more than the letters are.
        if (across > 0 && down > 3) found.push(`${labels[i].textContent} / ${labels[j].textContent}`);
      });
    });
  }
  return found;
}

// How many sections can be seen before the first click, and after each one until all are back.
function reveal(article) {
  const seen = () => [...article.querySelectorAll("section")].filter(s => s.offsetParent).length;
  const counts = [seen()];
  const button = article.querySelector("nav button");
  while (button && counts.length < 200 && (counts.length === 1 || counts.at(-1) < counts[0])) {
    button.click();
    counts.push(seen());
  }
  return counts;
}

function measure(frame) {
  const page = frame.contentDocument;
  return {
    excess: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    requests: frame.contentWindow.performance.getEntriesByType("resource").map(it => it.name),
    figures: page.querySelectorAll("svg").length,
    overlaps: overlaps(page),
    titles: [...page.querySelectorAll("h1")].map(title => title.textContent),
    text: page.querySelector("main").textContent,
    reveal: reveal(page.querySelector("article")),
  };
}

addEventListener("load", () => {
  const results = [...document.querySelectorAll("iframe")].map(measure);
  document.body.textContent = JSON.stringify(results);
});
