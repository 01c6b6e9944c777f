// The search box. Its index loads when it is first opened.
(() => {
  if (document.querySelector(".md-search")) return; // This build has the theme's search.
  const root = new URL("..", document.currentScript.src);
  const MOST_HITS = 12;
  const make = (tag, values, ...children) => {
    const element = Object.assign(document.createElement(tag), values);
    element.append(...children);
    return element;
  };

  const opener = make("button", { className: "search-opener", type: "button" }, "Search");
  const input = make("input", { type: "search", ariaLabel: "Search", spellcheck: false });
  const close = make("button", { type: "button", onclick: () => dialog.close() }, "Close");
  const status = make("p", { role: "status" });
  const list = make("ol");
  const dialog = make("dialog", { className: "search", ariaLabel: "Search" });
  input.placeholder = "A word, a name, a flag or an error";
  input.autocapitalize = "off";
  dialog.append(make("div", {}, input, close), status, list);
  document.querySelector(".md-header__inner")?.append(opener);
  document.body.append(dialog);

  const script = (path) =>
    new Promise((onload, onerror) =>
      document.head.append(make("script", { src: new URL(path, root), onload, onerror })),
    );
  let loading;

  async function open() {
    dialog.showModal();
    input.select();
    if (window.searchCourse) return;
    status.textContent = "Loading...";
    try {
      loading ??= Promise.all(["search-index.js", "vendor/minisearch/index.js"].map(script))
        .then(() => script("assets/ranking.js"))
        .then(() => window.rankingReady);
      await loading;
      search();
    } catch {
      loading = undefined;
      status.textContent = "Search did not load. Check your connection, then open it again.";
    }
  }

  // Whole words if they are there, in any case, and across the end of a line.
  function findWords(text, words) {
    const pattern = words.replace(/[^\w\s]/g, "\\$&").replace(/\s+/g, "\\s*");
    return text.match(new RegExp(`(?<!\\w)${pattern}(?!\\w)`, "i")) ?? text.match(new RegExp(pattern, "i"));
  }

  // A few lines around the words that were found.
  function excerpt({ text, name, words }) {
    const found = (words && findWords(text, words)) || { index: 0, 0: "" };
    const [at, end] = [found.index, found.index + found[0].length];
    const from = name || at < 70 ? 0 : text.lastIndexOf(" ", at - 60) + 1;
    const to = end + (name ? 300 : 130);
    const mark = make("mark", {}, found[0]);
    return [from ? "... " : "", text.slice(from, at), mark, text.slice(end, to), to < text.length ? "..." : ""];
  }

  function search() {
    if (!window.searchCourse) return;
    const query = input.value.trim();
    const hits = searchCourse(query).slice(0, MOST_HITS);
    const items = hits.map((hit) => {
      const href = new URL(hit.url, root);
      href.hash = hit.anchor ?? "";
      if (hit.words) href.searchParams.set("mark", hit.words);
      const under = hit.heading && hit.heading !== hit.title ? ` › ${hit.heading}` : "";
      const title = make("strong", {}, hit.title + under);
      return make("li", {}, make("a", { href }, title, make("span", {}, ...excerpt(hit))));
    });
    list.replaceChildren(...items);
    status.textContent = query && (hits.length ? "The best match on each page:" : "Nothing was found. Try fewer words.");
  }

  // The page that a hit leads to marks its words, and shows them.
  function land(words) {
    const start = document.getElementById(decodeURIComponent(location.hash.slice(1)));
    const walker = document.createTreeWalker(document.querySelector("article"), NodeFilter.SHOW_TEXT);
    if (start) walker.currentNode = start;
    let nodes = [];
    while (walker.nextNode()) nodes.push(walker.currentNode);
    nodes = nodes.filter((node) => !node.parentNode.closest("[data-search-exclude]"));
    // Highlighted code has many nodes in one word, so the search is in their joined text.
    const find = (some) => findWords(some.map((node) => node.data).join(""), words);
    // The reader's own system comes first, as a change of tab is remembered.
    const chosen = nodes.filter((node) => node.parentNode.closest(".tabbed-block")?.offsetParent !== null);
    if (find(chosen)) nodes = chosen;
    const found = find(nodes);
    if (!found) return;
    let [from, first] = [found.index];
    for (const node of nodes) {
      const range = new Range();
      const [begin, end] = [Math.max(from, 0), Math.min(from + found[0].length, node.length)];
      from -= node.length;
      if (begin >= end) continue;
      range.setStart(node, begin);
      range.setEnd(node, end);
      const mark = make("mark", { className: "found" });
      range.surroundContents(mark);
      first ??= mark;
    }
    for (let fold = first; (fold = fold.parentNode.closest("details")); ) fold.open = true;
    // The browser first goes to the heading, and a fold first chooses its own tab.
    setTimeout(() => {
      const tab = first.closest(".tabbed-block");
      if (tab && !tab.offsetParent) tab.closest(".tabbed-set").children[[...tab.parentNode.children].indexOf(tab)].click();
      (first.closest(".spoiler ~ *")?.parentNode ?? first).scrollIntoView({ block: "center" });
    }, 100);
  }
  const words = new URLSearchParams(location.search).get("mark");
  if (words) addEventListener("load", () => land(words));

  opener.onclick = open;
  input.oninput = search;
  dialog.onclick = ({ target }) => {
    if (target === dialog || target.closest("a")) dialog.close();
  };
  dialog.onkeydown = (event) => {
    event.stopPropagation(); // The theme has one-letter keys of its own.
    const stops = [input, ...list.querySelectorAll("a")];
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (move) stops.at((stops.indexOf(event.target) + move) % stops.length).focus();
    else if (event.key === "Enter" && event.target === input) stops[1]?.click();
    else if (event.key === "Escape") dialog.close();
    else return;
    event.preventDefault();
  };
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.closest("input, textarea, select")) return;
    event.preventDefault();
    open();
  });
})();
