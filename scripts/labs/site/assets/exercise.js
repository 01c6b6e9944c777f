// Marks solved exercises, and offers the editor. Nothing more loads until it is asked for.
(() => {
  const assets = new URL(".", document.currentScript.src);
  const { read, markOf, addButtons, warning } = window.savedWork;
  const all = (selector) => document.querySelectorAll(selector);

  // A fold with a solution in it shows a warning first.
  const spoilers = new Map();
  const addSpoiler = (fold, ids) => spoilers.set(fold, [...(spoilers.get(fold) ?? []), ...ids]);

  function showSavedWork({ detail: changed } = {}) {
    for (const mark of all("[data-solved-mark]")) {
      const ids = mark.dataset.solvedMark.split(" ");
      if (changed && !ids.includes(changed)) continue;
      const marks = ids.map((id) => markOf(read(id)));
      mark.classList.toggle("solved", marks.every((each) => each === "solved"));
      mark.classList.toggle("taken", marks.every(Boolean) && marks.includes("taken"));
    }
    for (const [fold, ids] of spoilers) {
      const [shown, wanted] = [fold.querySelector(".spoiler"), warning(ids, () => fold.firstElementChild.focus())];
      if (!wanted) shown?.remove();
      else if (!shown) fold.querySelector("summary").after(wanted);
    }
    if (changed && !document.querySelector(`#exercise-${CSS.escape(changed)} .opener`)) return;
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
    for (const fold of all("article details:not(.hint)")) {
      if (names.some((name) => fold.textContent.includes(`def ${name.split(".").pop()}(`))) addSpoiler(fold, [id]);
    }
  }
  for (const fold of all("[data-gives-away]")) addSpoiler(fold, fold.dataset.givesAway.split(" "));
  all(".work-file").forEach(addButtons);
  showSavedWork();
  addEventListener("work-changed", showSavedWork);
})();
