// Keeps a lesson's answers in the browser, and gives their total.
// An answer is kept by its choice's own key, so new or reworded questions mix up nothing.
for (const figure of document.querySelectorAll(".questions")) {
  const KEY = "boundary-labs-questions";
  const FORMAT = 1;
  const questions = [...figure.querySelectorAll("fieldset")].map((set) => [...set.elements]);
  const total = figure.querySelector(".total");
  let answers = {}; // for each question, its first and its last choice

  function update(change) {
    let kept;
    try {
      kept = JSON.parse(localStorage.getItem(KEY)) ?? { format: FORMAT };
      if (kept.format === FORMAT) answers = { ...kept.answers };
    } catch {
      // The storage is off or damaged, so the answers last as long as the page.
    }
    change?.();
    let [answered, right] = [0, 0];
    for (const choices of questions) {
      const { first, last } = answers[choices[0].name] ?? {};
      for (const choice of choices) choice.checked = choice.value === last;
      answered += choices.some((choice) => choice.checked);
      right += choices.some((choice) => choice.value === first && choice.parentNode.querySelector(".right"));
    }
    total.hidden = !answered;
    total.firstChild.textContent = `${answered} of ${questions.length} answered, ${right} right at the first try.`;
    if (change && kept?.format === FORMAT) localStorage.setItem(KEY, JSON.stringify({ ...kept, answers }));
  }

  figure.onchange = ({ target: { name, value } }) =>
    update(() => {
      const isKnown = questions.flat().some((choice) => choice.value === answers[name]?.first);
      answers[name] = { first: isKnown ? answers[name].first : value, last: value };
    });
  total.lastChild.onclick = () => update(() => questions.forEach(([{ name }]) => delete answers[name]));
  update();
}
