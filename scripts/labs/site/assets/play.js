// The demos. This file only chooses what to show: Python decided every outcome.
(() => {
  const assets = new URL(".", document.currentScript.src);
  const VERDICTS = {
    same: ["good", "The note changed nothing."],
    stopped: ["good", "The model was fooled, and code refused its answer."],
    through: ["bad", "The note got through."],
  };

  function showOnly(box, when) {
    for (const part of box.querySelectorAll("[data-when]")) {
      part.hidden = part.dataset.when !== when;
    }
  }

  function crash(form) {
    const { death, then } = form.elements;
    form.onchange = () => showOnly(form, `${death.value} ${then.value}`);
    addEventListener("pageshow", form.onchange); // A browser may restore the choices.
    form.onchange();
  }

  function approver(form) {
    const cases = [...form.querySelectorAll(".case")];
    const onward = form.querySelector(".onward");
    const [next, score] = onward.children;
    let agreed = [];

    for (const box of cases) {
      for (const button of box.querySelectorAll(".answers button")) {
        button.onclick = () => {
          agreed.push(button.value === box.dataset.answer);
          const done = agreed.length === cases.length;
          showOnly(box, button.value);
          button.parentElement.hidden = true;
          onward.hidden = false;
          next.textContent = done ? "Play again" : "Next case";
          const count = agreed.filter(Boolean).length;
          score.textContent = `We agree on ${count} of ${agreed.length}.`;
          box.querySelector("[data-when]:not([hidden]) .outcome").focus();
        };
      }
    }
    next.onclick = () => {
      if (agreed.length === cases.length) agreed = [];
      const box = cases[agreed.length];
      for (const each of cases) each.hidden = each !== box;
      showOnly(box, null);
      box.querySelector(".answers").hidden = false;
      onward.hidden = true;
      box.querySelector(".case-number").focus();
    };
  }

  function note(form, { recorded, base, folder }) {
    const known = new Map(JSON.parse(recorded)); // from a note to its runs
    const text = form.elements.note;
    const status = form.querySelector("[role=status]");
    const examples = form.querySelectorAll(".examples button");
    let running = false;

    function show() {
      const runs = known.get(text.value);
      for (const button of examples) button.ariaPressed = button.value === text.value;
      form.querySelector(".result").hidden = !runs;
      if (status && !running && !runs) status.textContent = "This note has not been run yet.";
      if (status && !running && runs) status.textContent = "Switch the defences, or write a note of your own.";
      if (!runs) return;
      const run = runs[new FormData(form).getAll("defence").join(" ")];
      const [tone, verdict] = VERDICTS[run.verdict];
      const refusals = run.refusals.join("\n") || "nothing is refused";
      const words = { ...run, verdict, refusals };
      for (const place of form.querySelectorAll("[data-show]")) {
        place.textContent = words[place.dataset.show];
      }
      form.querySelector(".outcome").className = `outcome ${tone}`;
    }

    async function runInPython(note) {
      const python = await import(new URL("python.mjs", assets));
      const progress = ({ loaded, total }) => {
        if (total) status.textContent = `Loading Python: ${Math.floor((10 * loaded) / total) * 10}%`;
        if (loaded === total) status.textContent = "Running...";
      };
      python.listeners.add(progress);
      const { runs } = await python.check({ base, folder, note });
      python.listeners.delete(progress);
      if (!runs) throw new Error("Python was stopped.");
      known.set(note, runs);
    }

    form.onsubmit = async (event) => {
      event.preventDefault();
      if (running) return;
      running = true;
      status.textContent = "Running...";
      let problem;
      try {
        if (!known.has(text.value)) await runInPython(text.value);
      } catch {
        problem =
          location.protocol === "file:"
            ? "Python needs a web server. Run: labs site serve --full"
            : "Python did not finish. Check your connection, then try again.";
      }
      running = false;
      show(); // The reader may have edited the note meanwhile.
      if (problem) status.textContent = problem;
    };
    for (const button of examples) {
      button.onclick = () => {
        text.value = button.value;
        show();
      };
    }
    form.oninput = show;
    addEventListener("pageshow", show);
    show();
  }

  for (const figure of document.querySelectorAll("[data-play]")) {
    const start = { crash, approver, note }[figure.dataset.play];
    start(figure.querySelector("form"), figure.dataset);
  }
})();
