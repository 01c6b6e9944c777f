// The reader's files of one exercise, kept in step with the storage and with other tabs.
const { read, update, keep, same } = window.savedWork;
const LARGE_EDIT = 20; // characters that go at once

export function newSession(path, text) {
  const mode = path.endsWith(".py") ? "ace/mode/python" : "ace/mode/text";
  const session = ace.createEditSession(text, mode);
  session.setOptions({ useWorker: false, tabSize: 4, newLineMode: "unix", wrap: true });
  return session;
}

export function openAnswer(id, starter) {
  const saved = () => ({ ...starter, ...read(id).files });
  const each = (files, make) =>
    Object.fromEntries(Object.entries(files).map(([path, value]) => [path, make(value, path)]));
  const sessions = each(saved(), (text, path) => newSession(path, text));
  const texts = () => each(sessions, (session) => session.getValue());
  let known = saved(); // what this tab last read or wrote
  let isEdited = false;
  let hasNewText = false; // since code was last kept for a large edit
  let isPutting = false;
  let replaced;

  function put(files) {
    isPutting = true;
    for (const [path, session] of Object.entries(sessions)) {
      const text = files[path] ?? starter[path] ?? "";
      if (text === session.getValue()) continue;
      // An edit of the document, unlike a new value of the session, can be undone.
      session.markUndoGroup();
      session.getDocument().setValue(text);
    }
    isPutting = false;
  }

  // With a reason, the code that was there becomes an earlier version.
  function save(why) {
    if (!same(saved(), known)) why = "From another tab";
    else if (!isEdited) why ??= "Before you went on";
    const isWorthKeeping = why && !same(saved(), starter);
    isEdited = true;
    known = texts();
    update(id, (record) => {
      if (isWorthKeeping) keep(record, record.files, why);
      record.files = known;
    });
  }

  for (const session of Object.values(sessions)) {
    session.on("change", ({ action, lines }) => {
      if (isPutting) return;
      const isLarge = action === "remove" && lines.join("").trim().length >= LARGE_EDIT;
      save(isLarge && hasNewText ? "Before a large edit" : undefined);
      if (isLarge || action === "insert") hasNewText = !isLarge;
    });
  }
  addEventListener("work-changed", () => {
    if (same(saved(), known)) return;
    put((known = saved()));
    isEdited = false;
  });

  return {
    sessions,
    texts,
    save,
    replace(files, why) {
      const before = texts();
      put(files);
      if (!same(before, texts())) replaced = { before, after: texts() };
      save(why);
      hasNewText = true;
    },
    // The editor undoes one file at a time, but a replacement covers them all.
    undoReplace() {
      if (!same(replaced?.after, texts())) return false;
      put(replaced.before);
      replaced = undefined;
      save();
      return true;
    },
  };
}
