// The editor of one exercise: its files, its buttons, its result and its earlier versions.
import { newSession, openAnswer } from "./answer.mjs";
import * as python from "./python.mjs";

const { read, same, markOf, noteRun, isSafe, addButtons, warning } = window.savedWork;
const root = new URL("..", import.meta.url);
const MOST_PRINTED = 20_000; // characters
// Stop is always there, so that no button moves under a finger.
const LAYOUT = `
  <div class="bench-files"></div>
  <div class="bench-spoiler" role="status"></div>
  <div class="bench-editor"></div>
  <div class="bench-buttons">
    <button type="button" class="button main run" title="Ctrl+Enter">Run the check</button>
    <button type="button" class="button stop" aria-disabled="true">Stop</button>
    <span class="quiet keys">Ctrl+Enter runs. Esc leaves the editor.</span>
    <button type="button" class="button reset">Start again</button>
  </div>
  <p class="bench-loading quiet" hidden><progress aria-label="Loading Python"></progress> <span></span></p>
  <p class="bench-warning" role="alert" hidden>Your work is not being saved, so download it before
    you leave. The browser's storage is off or full, or holds work from a newer site.</p>
  <div class="bench-result" role="status"></div>
  <div class="bench-printed" hidden><strong>Your code printed</strong><pre class="plain" tabindex="0"></pre></div>
  <details class="bench-output" hidden><summary>pytest's output</summary><pre class="plain"></pre></details>
  <details class="bench-versions" hidden><summary>Earlier versions</summary><div></div></details>
  <div class="work-file"></div>`;

let editorLoaded;

function loadEditor() {
  return (editorLoaded ??= new Promise((resolve, reject) => {
    const script = document.createElement("script");
    script.src = new URL("vendor/ace/ace.js", root);
    script.onload = resolve;
    script.onerror = () => reject((editorLoaded = undefined));
    document.head.append(script);
  }));
}

function element(tag, className, textContent) {
  return Object.assign(document.createElement(tag), { className, textContent });
}

function versionRow({ at, why, files }, restore) {
  const row = element("div", "bench-version");
  const code = element("details");
  const when = new Date(at).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  code.append(element("summary", "", `${why}, ${when}`));
  for (const [path, text] of Object.entries(files)) {
    code.append(element("strong", "", path), element("pre", "plain", text));
  }
  row.append(code, Object.assign(element("button", "button", "Restore"), { onclick: restore }));
  return row;
}

// Work that was saved with an older course may lack what the project now imports.
function lackedNames(starter, files) {
  const names = (all) => Object.values(all).join("\n").match(/(?<=^ *(?:def|class) )\w+/gm) ?? [];
  const mine = names(files);
  return [...new Set(names(starter))].filter((name) => !mine.includes(name));
}

function goToTodo(editor) {
  const lines = editor.session.getDocument().getAllLines();
  const todo = lines.findIndex((line) => /NotImplementedError|TODO/.test(line));
  if (todo < 0) return;
  editor.resize(true);
  editor.gotoLine(todo + 1, lines[todo].search(/\S/), false);
  editor.scrollToLine(todo, true, false);
  // On a phone, a long comment would push the line to replace out of sight.
  const stub = lines.findIndex((line, row) => row >= todo && !line.trim().startsWith("#"));
  const end = { row: Math.max(stub, todo), column: 0 };
  editor.renderer.scrollCursorIntoView(end, 0, { bottom: 100 });
}

export async function openBench(bench, id) {
  const fetched = fetch(new URL(`practice/${id}.json`, root)).then((got) => got.json());
  const [exercise] = await Promise.all([fetched, loadEditor()]);
  bench.innerHTML = LAYOUT;
  const part = (name) => bench.querySelector(`.${name}`);
  const answer = openAnswer(id, exercise.starter);
  const editor = ace.edit(part("bench-editor"), {
    enableKeyboardAccessibility: true,
    textInputAriaLabel: `Code of ${id}`,
    fontFamily: "var(--md-code-font-family)",
    fontSize: "0.66rem",
    minLines: 8,
    maxLines: 24,
    showPrintMargin: false,
    showFoldWidgets: false,
    behavioursEnabled: false, // Ace would add quotes and brackets that nobody typed.
  });
  editor.on("paste", () => editor.getReadOnly() || editor.selection.isEmpty() || answer.save("Before a paste"));
  addButtons(part("work-file"));

  let ownTab; // of the reader's files, the one that was shown last
  function addTab(label, session, kind) {
    const tab = element("button", "button choice", label);
    let isNew = kind === "own";
    tab.onclick = () => {
      const asked = kind === "solution" && warning([id], () => (tab.click(), tab.focus()));
      part("bench-spoiler").replaceChildren(asked || "");
      if (asked) return;
      for (const each of tab.parentNode.children) each.ariaPressed = each === tab;
      editor.setSession(session);
      editor.setReadOnly(kind !== "own");
      if (kind === "own") ownTab = tab;
      if (isNew) goToTodo(editor);
      isNew = false;
    };
    part("bench-files").append(tab);
  }
  for (const [path, session] of Object.entries(answer.sessions)) addTab(path, session, "own");
  for (const kind of ["checks", "solution"]) {
    const files = Object.entries(exercise[kind]);
    for (const [path, text] of files) {
      const label = kind === "checks" ? "The check" : "The solution";
      const name = files.length > 1 ? `: ${path.split("/").pop()}` : "";
      addTab(label + name, newSession(path, text), kind);
    }
  }
  part("bench-files").firstChild.click();
  editor.focus();

  python.listeners.add(({ loaded, total }) => {
    const [bar, words] = part("bench-loading").children;
    part("bench-loading").hidden = !total;
    if (!total) return;
    const megabytes = (bytes) => (bytes / 1e6).toFixed(1);
    bar.value = loaded / total;
    words.textContent =
      loaded < total
        ? `Loading Python: ${megabytes(loaded)} of ${megabytes(total)} MB`
        : "Starting Python...";
  });
  python.start();

  let checked; // the files that the result is about
  let listed;
  function refresh({ detail: changed = id } = {}) {
    if (changed !== id) return;
    part("bench-warning").hidden = isSafe(id);
    if (part("ran")) {
      const edited = same(checked, answer.texts()) ? "" : " You have changed it since.";
      part("ran").textContent = `This ran your own code.${edited}`;
    }
    const { versions = [] } = read(id);
    const stamps = versions.map((each) => each.at + each.why).join();
    if (stamps === listed) return;
    listed = stamps;
    const row = (each) => versionRow(each, () => replace(each.files, "Before a restore", "That version"));
    part("bench-versions").hidden = !versions.length;
    part("bench-versions").lastElementChild.replaceChildren(...versions.map(row));
  }
  addEventListener("work-changed", refresh);
  refresh();
  // Release 1.0 left the tick on after "Start again".
  if (markOf(read(id)) && same(answer.texts(), exercise.starter)) noteRun(id, exercise.starter, { ok: false });

  function show(state, headline, why, ...more) {
    const parts = [element("strong", "", headline)];
    if (why?.trim()) parts.push(element("pre", "plain", why.replace(/^ {2}/gm, "")));
    part("bench-result").dataset.state = state;
    part("bench-result").replaceChildren(...parts, ...more);
  }

  function replace(files, why, what) {
    answer.replace(files, why);
    ownTab.click();
    editor.focus();
    part("bench-printed").hidden = part("bench-output").hidden = true;
    show("reset", `${what} is back. What you had is under "Earlier versions".`);
  }

  function printer() {
    const place = part("bench-printed").lastElementChild;
    let [lastTest, room] = ["", MOST_PRINTED];
    place.replaceChildren();
    part("bench-printed").hidden = true;
    return (test, text) => {
      if (room <= 0) return;
      if (test !== lastTest) place.append(element("span", "quiet", `In ${test.split("::").pop()}:\n`));
      lastTest = test;
      room -= text.length;
      place.append(text, room > 0 ? "" : "\n(The rest is left out.)");
      part("bench-printed").hidden = false;
    };
  }

  function setRunning(running) {
    part("run").ariaDisabled = running;
    part("stop").ariaDisabled = !running;
  }

  async function run() {
    if (part("run").ariaDisabled === "true") return;
    ownTab.click();
    setRunning(true);
    show("running", "Checking your code...");
    part("bench-result").scrollIntoView({ block: "nearest" });
    const files = answer.texts();
    const isOwn = !same(files, exercise.starter);
    if (isOwn) answer.save(); // The record may lack a file that the exercise has gained.
    if (isOwn) noteRun(id, files);
    const seen = Boolean(read(id).seen && !read(id).earned);
    const own = Object.fromEntries(Object.keys(exercise.starter).map((path) => [path, files[path]]));
    const request = { ...exercise, files: { ...own, ...exercise.checks }, seen };
    const result = await python.check({ ...request, checks: Object.keys(exercise.checks) }, printer());
    setRunning(false);
    part("bench-output").hidden = !result.output;
    part("bench-output").lastElementChild.textContent = result.output ?? "";
    if (result.problem) return show("stopped", result.problem, result.why);

    const word = result.ok ? "PASS" : "FAIL";
    const notes = [element("p", "quiet ran")];
    const note = (text) => notes.push(element("p", "quiet", text));
    const lacked = result.ok ? [] : lackedNames(exercise.starter, files);
    if (result.taken) note("It is nearly the same as the solution that you opened, so it counts as taken.");
    if (lacked.length) {
      note(`The starter has ${lacked.join(", ")}, and your code does not. If the course has changed
        since you began, press "Start again", and copy your answer in from "Earlier versions".`);
    }
    checked = files;
    show(word.toLowerCase(), `${word}  ${id}: ${result.summary}`, result.why, ...notes);
    if (isOwn) noteRun(id, files, result);
  }

  part("run").onclick = run;
  part("stop").onclick = () => {
    if (part("stop").ariaDisabled === "false") python.stop("Stopped. Your code is still here.");
  };
  part("reset").onclick = () => replace(exercise.starter, "Before you started again", "The starter");
  editor.commands.addCommand({
    name: "check",
    bindKey: { win: "Ctrl-Enter", mac: "Command-Enter|Ctrl-Enter" },
    readOnly: true,
    exec: run,
  });
  editor.commands.addCommand({
    ...editor.commands.byName.undo,
    exec: () => answer.undoReplace() || editor.undo(),
  });
}
