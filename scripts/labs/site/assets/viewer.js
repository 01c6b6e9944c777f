// Turns each run viewer's plain list of steps into something to step through.
(() => {
  function make(tag, className, ...children) {
    const element = Object.assign(document.createElement(tag), { className });
    element.append(...children);
    return element;
  }

  function button(className, action, ...children) {
    const made = make("button", className, ...children);
    return Object.assign(made, { type: "button", onclick: action });
  }

  function stepThrough(run) {
    const steps = [...run.querySelectorAll(".viewer-step")];
    let now = 0;
    const key = steps.findIndex((step) => "opens" in step.dataset);
    const entries = steps.map((step, index) => {
      const title = step.querySelector(".viewer-title").cloneNode(true);
      const entry = button("viewer-entry", () => show(index), ...title.childNodes);
      entry.prepend(make("span", "number", index || "")); // as in the printed trace
      entry.dataset.who = step.dataset.who;
      if (index === key) entry.querySelector(".what").append(" ", make("span", "key", "Look here"));
      return entry;
    });
    const list = make("div", "viewer-list", ...entries);
    const detail = make("div", "viewer-detail", ...steps);
    const back = button("button", () => show(now - 1), "Back");
    const next = button("button main", () => show(now + 1), "Next step");
    const count = make("span", "quiet");
    detail.tabIndex = 0;
    count.role = "status";

    function show(index) {
      now = Math.max(0, Math.min(steps.length - 1, index));
      steps.forEach((step, each) => {
        step.hidden = each !== now;
        entries[each].ariaCurrent = each === now ? "step" : null;
        entries[each].tabIndex = each === now ? 0 : -1;
      });
      back.ariaDisabled = now === 0;
      next.ariaDisabled = now === steps.length - 1;
      count.textContent = now ? `Step ${now} of ${steps.length - 1}` : "The start";
      // Bring the first marked line into sight. The step's title stays above it.
      const mark = steps[now].querySelector("details[open] mark")?.getBoundingClientRect();
      detail.scrollTop = mark ? detail.scrollTop + mark.bottom - detail.getBoundingClientRect().bottom + 40 : 0;
      list.scrollTop = entries[now].offsetTop - list.clientHeight / 2;
    }

    list.onkeydown = (event) => {
      const moves = { ArrowUp: -1, ArrowDown: 1, Home: -Infinity, End: Infinity };
      if (!(event.key in moves)) return;
      event.preventDefault();
      show(now + moves[event.key]);
      entries[now].focus();
    };
    const controls = make("div", "viewer-controls", back, next, count);
    run.append(make("div", "viewer-panes", list, detail), controls);
    return () => show(Math.max(0, key));
  }

  for (const viewer of document.querySelectorAll(".viewer")) {
    const runs = [...viewer.querySelectorAll(".viewer-run")];
    const openers = runs.map(stepThrough);
    const choices = runs.map((run) =>
      button("button choice", () => choose(run), run.dataset.label),
    );
    // A phone has room for one run, so there these buttons choose it.
    function choose(chosen) {
      runs.forEach((run, index) => {
        run.classList.toggle("other", run !== chosen);
        choices[index].ariaPressed = run === chosen;
        openers[index](); // Only a run that is shown can be scrolled.
      });
    }
    if (runs.length > 1) viewer.querySelector(".viewer-head").append(...choices);
    choose(runs[0]);
  }
})();
