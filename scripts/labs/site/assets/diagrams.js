// Has Mermaid draw the diagrams of a page or a deck. A page with none never loads it.
window.diagramsDrawn = (async () => {
  const frames = [...document.querySelectorAll(".diagram")];
  if (!frames.length) return;
  const src = new URL("../vendor/mermaid/mermaid.tiny.js", document.currentScript.src);
  const SMALLEST = 0.8; // of a picture's own size, which leaves its words 12 pixels high
  const LAYOUTS = [
    { wrappingWidth: 150, nodeSpacing: 28, width: 170, actorMargin: 50 },
    { wrappingWidth: 90, nodeSpacing: 14, width: 100, actorMargin: 14 },
  ];
  let count = 0;

  async function picture(source, { wrappingWidth, nodeSpacing, width, actorMargin }) {
    const rankSpacing = /^flowchart TD.*subgraph/s.test(source) ? 54 : 28; // Leave room for its title.
    if (source.includes("subgraph")) nodeSpacing = 40;
    mermaid.initialize({
      startOnLoad: false,
      suppressErrorRendering: true,
      theme: "neutral", // diagrams.css gives the colours, so they follow the dark mode.
      fontFamily: "Arial, Liberation Sans, sans-serif",
      fontSize: 15,
      themeVariables: { fontSize: "15px" },
      themeCSS: `.edgeLabel p { width: max-content; max-width: ${wrappingWidth}px; white-space: normal; }`,
      flowchart: { wrappingWidth, nodeSpacing, rankSpacing, padding: 8, diagramPadding: 2 },
      sequence: { width, actorMargin, height: 40, wrap: true, mirrorActors: false, diagramMarginX: 2 },
    });
    const holder = document.createElement("div");
    holder.innerHTML = (await mermaid.render(`diagram-${count++}`, source)).svg;
    return holder.firstChild;
  }

  // Take the first form that can be read here: as written or turned, with long lines or short.
  async function draw(frame) {
    // A hexagon holds a question in half the height of a diamond.
    const source = frame.dataset.source.replace(/^flowchart.*/s, (all) => all.replace(/(?<=\w)\{[^{}]+\}/g, "{$&}"));
    const onSlide = frame.closest(".sheet");
    const turned = source.replace(/^flowchart (LR|TD)/, `flowchart ${onSlide ? "LR" : "TD"}`);
    const forms = new Set([source, turned, source.replace(/^flowchart LR/, "flowchart TD")]);
    let best = { scale: -1 };
    for (const form of forms) {
      for (const layout of LAYOUTS) {
        if (best.scale >= (onSlide ? 1 : SMALLEST)) break;
        const svg = await picture(form, layout);
        const { width, height } = svg.viewBox.baseVal;
        const scale = Math.min(frame.clientWidth / width, onSlide ? frame.clientHeight / height : 1);
        if (scale > best.scale) best = { svg, scale, width };
      }
    }
    frame.style.setProperty("--own", `${best.width}px`);
    frame.style.setProperty("--least", `${best.width * SMALLEST}px`);
    best.svg.removeAttribute("style");
    frame.replaceChildren(best.svg);
  }

  // A frame keeps its height while it is in view, so that nothing moves under the reader.
  const outOfView = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) if (!isIntersecting) release(target);
  });
  function release(frame) {
    const before = frame.getBoundingClientRect().bottom;
    frame.classList.remove("held");
    if (before <= 0) scrollBy(0, frame.getBoundingClientRect().bottom - before);
    outOfView.unobserve(frame);
    frame.dispatchEvent(new Event("change")); // site.js looks again at what scrolls.
  }

  await new Promise((done) => {
    document.head.append(Object.assign(document.createElement("script"), { src, onload: done, onerror: done }));
  });
  for (const frame of frames) {
    try {
      await draw(frame);
    } catch (error) {
      frame.textContent = "The diagram could not be drawn.";
      console.error(error);
    }
    frame.onclick = () => release(frame);
    outOfView.observe(frame);
  }
})();
