// What every page needs: copy buttons that take only the commands, diagrams, and
// the labels and keyboard access that the theme lacks.
(() => {
  const assets = new URL(".", document.currentScript.src);
  const all = (selector) => [...document.querySelectorAll(selector)];

  // The theme's copy button takes `data-copy` in place of the block's text.
  for (const block of all(".terminal")) {
    const lines = [...block.querySelectorAll(".hll")];
    const commands = lines.map((line) => line.textContent.trim().slice(2));
    if (commands.length) block.dataset.copy = commands.join("\n");
  }

  function mendAccess() {
    document.querySelector(".md-search")?.setAttribute("aria-label", "Search");
    for (const box of all("pre > code, .md-typeset__scrollwrap, .scrolls")) {
      if (box.scrollWidth > box.clientWidth || box.scrollHeight > box.clientHeight) {
        box.tabIndex = 0;
      }
    }
    for (const box of all(".task-list-item input")) {
      box.setAttribute("aria-label", box.closest("li").textContent.trim());
    }
  }
  for (const event of ["load", "resize", "toggle", "change", "click"]) {
    addEventListener(event, () => requestAnimationFrame(mendAccess), true);
  }

  const figures = all(".diagram[data-source]");
  const SMALLEST = 0.72; // of a diagram's own size
  let drawn = 0;

  // Gives the least width at which the picture can be read.
  async function draw(figure, source) {
    figure.innerHTML = (await mermaid.render(`diagram-${drawn++}`, source)).svg;
    const picture = figure.firstElementChild;
    const least = picture.viewBox.baseVal.width * SMALLEST;
    picture.style.minWidth = `${least}px`;
    return least;
  }

  async function drawDiagrams() {
    const style = getComputedStyle(document.body);
    const value = (name) => style.getPropertyValue(name).trim();
    const dark = document.body.dataset.mdColorScheme === "slate";
    const [text, page] = [value("--md-typeset-color"), dark ? "#131c1e" : "#fff"];
    mermaid.initialize({
      startOnLoad: false,
      securityLevel: "strict",
      theme: "base",
      fontFamily: value("--md-text-font-family"),
      flowchart: {
        nodeSpacing: 30,
        rankSpacing: 32,
        padding: 10,
        wrappingWidth: 130,
        subGraphTitleMargin: { top: 2, bottom: 14 },
      },
      sequence: { mirrorActors: false, actorMargin: 30, width: 120, height: 44 },
      themeVariables: {
        darkMode: dark,
        background: page,
        primaryColor: dark ? "#173a3a" : "#e3f4f1",
        primaryBorderColor: value("--code"),
        primaryTextColor: text,
        textColor: text,
        lineColor: value("--md-default-fg-color--light"),
        clusterBkg: value("--panel"),
        clusterBorder: value("--line"),
        titleColor: text,
        edgeLabelBackground: page,
        noteBkgColor: dark ? "#3b3018" : "#fdf3d7",
        noteBorderColor: value("--person"),
        noteTextColor: text,
      },
    });
    for (const figure of figures) {
      // Before its words get too small, a row becomes a column. After that it scrolls.
      const { source } = figure.dataset;
      const column = source.replace(/^flowchart LR/, "flowchart TD");
      const fits = (await draw(figure, source)) <= figure.clientWidth;
      if (!fits && column !== source) await draw(figure, column);
      figure.classList.add("drawn");
    }
    mendAccess();
  }

  if (figures.length) {
    const script = document.createElement("script");
    script.src = new URL("../vendor/mermaid/mermaid.tiny.js", assets);
    script.onload = () => {
      let queue = drawDiagrams();
      new MutationObserver(() => (queue = queue.then(drawDiagrams))).observe(
        document.body,
        { attributeFilter: ["data-md-color-scheme"] },
      );
    };
    document.head.append(script);
  }
})();
