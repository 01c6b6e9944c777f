// Marks solved exercises, and offers the editor. Nothing more loads until it is asked for.
(() => {
  const assets = new URL(".", document.currentScript.src);
  const { read, update, passOf, addButtons } = window.savedWork;
  const all = (selector) => document.querySelectorAll(selector);

  function showSavedWork() {
    for (const mark of all("[data-solved-mark]")) {
      const passes = mark.dataset.solvedMark.split(" ").map((id) => passOf(read(id)));
      const taken = passes.some((pass) => pass?.taken);
      mark.classList.toggle("solved", passes.every(Boolean) && !taken);
      mark.classList.toggle("taken", passes.every(Boolean) && taken);
    }
    for (const button of all(".bench > .opener:enabled")) {
      if (!read(button.closest("[data-exercise]").dataset.exercise).files) continue;
      button.textContent = "Open your saved work";
      button.nextElementSibling.textContent = "It is kept in this browser.";
    }
  }

  for (const box of all("[data-exercise]")) {
    const id = box.dataset.exercise;
    const bench = box.querySelector(".bench");
    bench.innerHTML = `<button type="button" class="button main opener">Open the editor</button>
      <span class="quiet" role="status">Python runs in your browser.</span>`;
    const [button, note] = bench.children;
    button.onclick = async () => {
      button.disabled = true;
      note.textContent = "Loading the editor...";
      try {
        const { openBench } = await import(new URL("bench.mjs", assets));
        await openBench(bench, id);
      } catch {
        button.disabled = false;
        note.textContent =
          location.protocol === "file:"
            ? "The editor needs a web server. Run: labs site serve --full"
            : "The editor did not load. Check your connection, then try again.";
      }
    };
    // A lesson shows a Build's solution in a box that the reader must open.
    const names = box.dataset.functions.split(" ").filter(Boolean);
    for (const hidden of all("article details:not(.hint)")) {
      if (!names.some((name) => hidden.textContent.includes(`def ${name.split(".").pop()}(`))) continue;
      hidden.addEventListener("toggle", () => update(id, (record) => (record.seen = true)));
    }
  }
  for (const note of all("[data-gives-away]")) {
    for (const id of note.dataset.givesAway.split(" ").filter(Boolean)) update(id, (record) => (record.seen = true));
  }
  all(".work-file").forEach(addButtons);
  showSavedWork();
  addEventListener("work-changed", showSavedWork);
})();
