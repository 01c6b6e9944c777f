// Marks solved exercises, and offers the editor. Nothing more loads until it is asked for.
(() => {
  const assets = new URL(".", document.currentScript.src);

  function markSolved() {
    for (const mark of document.querySelectorAll("[data-solved-mark]")) {
      const solved = mark.dataset.solvedMark.split(" ").every((id) => {
        try {
          return JSON.parse(localStorage[`boundary-labs:${id}`]).solved;
        } catch {
          return false; // Nothing is kept, or the browser allows no storage.
        }
      });
      mark.classList.toggle("solved", Boolean(solved));
    }
  }
  markSolved();
  addEventListener("exercise-saved", markSolved);

  for (const box of document.querySelectorAll("[data-exercise]")) {
    const bench = box.querySelector(".bench");
    bench.innerHTML = `<button type="button" class="button main">Open the editor</button>
      <span class="quiet" role="status">Python runs in your browser.</span>`;
    const [button, note] = bench.children;
    button.onclick = async () => {
      button.disabled = true;
      note.textContent = "Loading the editor...";
      try {
        const { openBench } = await import(new URL("bench.mjs", assets));
        await openBench(bench, box.dataset.exercise);
      } catch {
        button.disabled = false;
        note.textContent =
          location.protocol === "file:"
            ? "The editor needs a web server. Run: labs site serve --full"
            : "The editor did not load. Check your connection, then try again.";
      }
    };
  }
})();
