// The reader's work in the browser's storage, and the file in which it leaves.
// docs/site.md gives both formats. What this page cannot read, it never overwrites.
window.savedWork = (() => {
  const PREFIX = "boundary-labs:";
  const FORMAT = 1;
  const KIND = "boundary-labs-page-work";
  // An exercise keeps this many versions, and more while they fit in this many characters.
  const [MIN_VERSIONS, VERSIONS_ROOM] = [20, 100_000];
  const [PASSED, RAN] = ["Passed the check", "Ran the check"];
  const LARGEST = 10_000_000; // bytes, as in `labs import`
  const unsaved = new Map(); // records that the storage would not take

  const isObject = (value) => value?.constructor === Object;
  const areFiles = (files) =>
    isObject(files) && Object.values(files).every((text) => typeof text === "string");
  const same = (one, other) =>
    Boolean(one && other) && Object.keys({ ...one, ...other }).every((p) => one[p] === other[p]);

  // Null if the storage is off, or holds something else under this key.
  function stored(id) {
    try {
      const record = JSON.parse(localStorage.getItem(PREFIX + id)) ?? { format: FORMAT };
      if (record.format !== FORMAT) return null;
      // Release 1.0 noted a pass, but not which code had passed.
      if (record.solved && record.files) record.passed ??= { files: record.files };
      delete record.solved;
      // Release 1.1 did not note that a pass was the reader's own.
      if (record.passed && !record.passed.taken) record.earned = true;
      return record;
    } catch {
      return null;
    }
  }

  const read = (id) => unsaved.get(id) ?? stored(id) ?? { format: FORMAT };

  // The same code is kept once. Only a check's verdict renames a version that passed.
  function keep(record, files, why, isVerdict) {
    if (!files) return;
    const versions = record.versions ?? [];
    const twin = versions.find((each) => same(each.files, files));
    if (twin?.why === PASSED && !isVerdict) why = PASSED;
    let size = 0;
    record.versions = [{ at: Date.now(), why, files }, ...versions.filter((each) => each !== twin)].filter(
      (each, place) => (size += JSON.stringify(each).length) < VERSIONS_ROOM || place < MIN_VERSIONS,
    );
  }

  function update(id, change) {
    const record = read(id);
    const before = stored(id);
    if (unsaved.has(id)) keep(record, before?.files, "Last saved in this browser");
    change(record);
    unsaved.set(id, record);
    try {
      if (before) {
        localStorage.setItem(PREFIX + id, JSON.stringify(record));
        unsaved.delete(id);
      }
    } catch {
      // It stays in memory, and the editor says so.
    }
    dispatchEvent(new CustomEvent("work-changed", { detail: id }));
  }

  // The mark of the code that is saved now: "solved", "taken" or none.
  function markOf({ files, passed, versions = [], earned }) {
    const passes = [passed, ...versions.filter((each) => each.why === PASSED)];
    if (passes.some((pass) => same(files, pass?.files))) return earned ? "solved" : "taken";
  }

  // Without a result, the check has only begun. It may never end.
  const noteRun = (id, files, result) =>
    update(id, (record) => {
      keep(record, files, result?.ok ? PASSED : RAN, Boolean(result));
      if (result?.ok) {
        record.passed = { files, taken: result.taken };
        if (!result.taken) record.earned = true;
      } else if (result && same(record.passed?.files, files)) delete record.passed;
    });

  function download() {
    const ids = new Set(unsaved.keys());
    try {
      const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
      keys.forEach((key) => ids.add(key.slice(PREFIX.length)));
    } catch {
      // The storage is off, so all the work is in memory.
    }
    const exercises = {};
    for (const id of [...ids].sort()) {
      const { files, seen, earned } = read(id);
      if (files) exercises[id] = { files, solution_seen: Boolean(seen && !earned), earned };
    }
    const count = Object.keys(exercises).length;
    if (!count) return "There is no work in this browser yet.";
    const text = JSON.stringify({ format: FORMAT, kind: KIND, exercises }, null, 1);
    const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
    const name = "boundary-labs-work.json";
    Object.assign(document.createElement("a"), { href, download: name }).click();
    return `${name} holds ${counted(count)}. In your project, run: labs import ${name}`;
  }

  async function load(file) {
    const other = "This is not a file of work from this site, or it is damaged. Nothing was changed.";
    if (file.size > LARGEST) return other;
    const work = await file.text().then(JSON.parse).catch(() => null);
    if (work?.kind !== KIND) return other;
    if (work.format > FORMAT) return "A newer site saved this file. Nothing was changed.";
    if (work.format !== FORMAT || !isObject(work.exercises)) return other;
    const answers = Object.entries(work.exercises);
    if (!answers.every(([, answer]) => areFiles(answer?.files))) return other;
    for (const [id, answer] of answers) {
      const plain = ([path, text]) => [path, text.replace(/^\ufeff|\r(?=\n)/g, "")];
      const files = Object.fromEntries(Object.entries(answer.files).map(plain));
      update(id, (record) => {
        if (!same(record.files, files)) keep(record, record.files, "Before a file was loaded");
        record.files = files;
        record.seen ||= answer.solution_seen === true;
        if (answer.earned === true) record.earned = true;
      });
    }
    if (answers.some(([id]) => unsaved.has(id))) {
      return "The browser could not store all of this work. Keep the file.";
    }
    return (
      `Loaded ${counted(answers.length)}. Run each check to get its tick. ` +
      'Code that was here before is under "Earlier versions" in its editor.'
    );
  }

  const counted = (count) => `your work on ${count} exercise${count === 1 ? "" : "s"}`;

  function addButtons(place) {
    place.innerHTML = `<button type="button" class="button">Download all my work</button>
      <button type="button" class="button">Load work from a file</button>
      <input type="file" accept=".json" hidden> <p class="quiet" role="status"></p>`;
    const [save, open, input, note] = place.children;
    save.onclick = () => (note.textContent = download());
    open.onclick = () => input.click();
    input.onchange = async () => {
      if (input.files.length) note.textContent = await load(input.files[0]);
      input.value = "";
    };
  }

  // What to show in place of a solution, or nothing if a look can cost nothing.
  function warning(ids, show) {
    if (ids.map(read).every((record) => record.seen || record.earned)) return;
    const box = Object.assign(document.createElement("p"), { className: "spoiler" });
    box.innerHTML = `If you look before your own code has passed, an answer that is nearly the same
      is marked "solution taken", which may earn no points in a class.
      <button type="button" class="button">Show the solution</button>`;
    box.lastChild.onclick = () => {
      for (const id of ids) update(id, (record) => (record.seen = true));
      show?.();
    };
    return box;
  }

  // Another tab has saved, or did so while this page was asleep.
  for (const event of ["storage", "pageshow", "focus"]) {
    addEventListener(event, () => dispatchEvent(new Event("work-changed")));
  }
  addEventListener("beforeunload", (event) => {
    if ([...unsaved.values()].some((record) => record.files)) event.preventDefault();
  });

  const isSafe = (id) => !unsaved.has(id) && stored(id) !== null;
  return { read, update, keep, same, markOf, noteRun, isSafe, addButtons, warning };
})();
