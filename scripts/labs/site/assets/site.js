// What every page needs: copy buttons that take only what can be pasted, tables
// that fit the screen, and the labels and keyboard access that the theme lacks.
(() => {
  const all = (selector) => [...document.querySelectorAll(selector)];

  // The theme's copy button takes `data-copy` in place of the block's text.
  for (const block of all(".terminal")) {
    const lines = [...block.querySelectorAll(".hll")];
    const commands = lines.map((line) => line.textContent.trim().slice(2));
    if (commands.length) block.dataset.copy = commands.join("\n");
  }

  const span = (className, textContent) =>
    Object.assign(document.createElement("span"), { className, textContent });

  for (const block of all(".highlight.diff")) {
    const lines = block.querySelector("code").textContent.split("\n");
    const kept = lines.filter((line) => !line.startsWith("-"));
    block.dataset.copy = kept.map((line) => line.slice(1)).join("\n");
    const shown = lines.slice(0, -1).flatMap((line) => {
      if (line.startsWith("-")) return [span("gd diff-old", `${line}\n`)];
      const rest = span(line.startsWith("+") ? "gi" : "", `${line.slice(1)}\n`);
      return [span("diff-sign", line.slice(0, 1)), rest];
    });
    block.querySelector("code").replaceChildren(...shown);
  }

  // The theme links tabs by the text that shows, so it misses those in a closed fold.
  for (const fold of all("details:has(.tabbed-set)")) {
    fold.addEventListener("toggle", () => {
      const labels = [...fold.querySelectorAll(".tabbed-labels label")];
      const chosen = __md_get("__tabs")?.find((name) => labels.some((label) => label.textContent === name));
      for (const label of labels) if (fold.open && label.textContent === chosen) label.control.click();
    });
  }

  // A browser would break a line after a flag's hyphen.
  for (const code of all(".md-typeset :not(pre) > code")) {
    const pieces = code.textContent.split(/((?<![\w-])--?[a-z][\w-]*)/i);
    if (pieces.length === 1) continue;
    code.replaceChildren(...pieces.map((piece, index) => (index % 2 ? span("flag", piece) : piece)));
  }

  // A table that is too wide becomes one card for each row.
  function fitTables() {
    for (const holder of all(".md-typeset__table")) {
      if (holder.dataset.fitted === String(holder.parentNode.clientWidth)) continue;
      holder.dataset.fitted = holder.parentNode.clientWidth;
      holder.classList.remove("stacked");
      if (holder.parentNode.scrollWidth <= holder.parentNode.clientWidth + 1) continue;
      const labels = [...holder.querySelectorAll("th")].map((cell) => cell.textContent);
      for (const cell of holder.querySelectorAll("td")) cell.dataset.label = labels[cell.cellIndex] ?? "";
      holder.classList.add("stacked");
    }
  }

  // Whatever still scrolls sideways fades at the edge that has more.
  const markEdge = (box) =>
    box.classList.toggle("cut-off", box.scrollLeft + box.clientWidth < box.scrollWidth - 2);

  function mendAccess() {
    fitTables();
    for (const box of all("pre > code, .md-typeset__scrollwrap, .scrolls")) {
      if (box.scrollWidth > box.clientWidth || box.scrollHeight > box.clientHeight) {
        box.tabIndex = 0;
        box.onscroll = () => markEdge(box);
      }
      markEdge(box);
    }
    for (const box of all(".task-list-item input")) {
      box.setAttribute("aria-label", box.closest("li").textContent.trim());
    }
  }
  for (const event of ["load", "resize", "toggle", "change", "click"]) {
    addEventListener(event, () => requestAnimationFrame(mendAccess), true);
  }
})();
