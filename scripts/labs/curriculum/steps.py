"""The files at a step, and of an exercise, as mappings from path to bytes."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from labs.curriculum.course import Course
from labs.curriculum.manifest import Edit, Exercise, Right, Wrong
from labs.curriculum.todos import with_todo
from labs.errors import LabsError

Files = dict[str, bytes]


def sources_at(course: Course, step: str) -> dict[str, Path]:
    """For each file at a step, the file of the course that owns its content."""
    if step not in course.known_sources:
        course.known_sources[step] = _sources_at(course, step)
    return dict(course.known_sources[step])


def _sources_at(course: Course, step: str) -> dict[str, Path]:
    track = course.track_of(step)
    left = track.steps[course.step(step)]
    changed = {path for lesson in track.lessons for path in lesson.files}
    sources = {
        path: track.source / "interim" / "start" / path
        if track.is_lab and path in changed
        else track.source / path
        for path in track.files
    }
    for unit in track.units:
        for index, lesson in enumerate(unit.lessons[:left]):
            later = {
                path
                for other in unit.lessons[index + 1 :]
                for path in other.files + other.removes
            }
            interim = unit.folder / "interim" / lesson.id
            for path in lesson.files:
                sources[path] = (interim if path in later else unit.source) / path
            for path in lesson.removes:
                sources.pop(path, None)
        left = max(0, left - len(unit.lessons))
    return dict(sorted(sources.items()))


def requirements_at(course: Course, step: str) -> Path:
    """The course's requirements.txt at a step."""
    return sources_at(course, step)["requirements.txt"]


def files_at(course: Course, step: str, *, todos: bool = False) -> Files:
    """The files at a step. With `todos`, that lesson's Builds are left to do."""
    files = {
        p: read_source(course, file) for p, file in sources_at(course, step).items()
    }
    if todos:
        for exercise in course.lesson(step).exercises:
            files |= _with_todos(files, exercise)
    return files


def check_files(course: Course, exercise: Exercise) -> Files:
    """The course's copy of an exercise's checks."""
    if exercise.kind == "build":
        return _pick(course, exercise, exercise.checks)
    return _own_files(course, exercise, exercise.checks)


def starter(course: Course, exercise: Exercise) -> Files:
    """The files that the learner edits, as they arrive."""
    if exercise.kind == "build":
        return _with_todos(solution(course, exercise), exercise)
    originals = _pick(course, exercise, exercise.copies.values())
    copies = {path: originals[source] for path, source in exercise.copies.items()}
    return _own_files(course, exercise, exercise.files) | copies


def solution(course: Course, exercise: Exercise) -> Files:
    """The same files, solved. A turn's file with no solved copy stays as it is."""
    if exercise.kind == "build":
        return _pick(course, exercise, exercise.answer_paths)
    files = starter(course, exercise)
    for name in exercise.files:
        solved = exercise_folder(course, exercise) / "solution" / name
        if solved.is_file():
            files[f"exercises/{name}"] = read_source(course, solved)
    for edit in exercise.edits:
        files |= _edited(files, edit, exercise)
    return files


def wrong_answer(course: Course, exercise: Exercise, wrong: Wrong | Right) -> Files:
    """The solution with one edit: a wrong one, or another way to be right."""
    files = solution(course, exercise)
    if wrong.file not in files:
        files |= _pick(course, exercise, [wrong.file])
    return files | _edited(files, wrong, exercise)


def exercise_base(course: Course, exercise: Exercise) -> Files:
    """The whole folder that an answer is laid over: its step, and its checks."""
    return files_at(course, course.home_step(exercise)) | check_files(course, exercise)


def exercise_folder(course: Course, exercise: Exercise) -> Path:
    """Where the course keeps a turn's starters, checks and solution."""
    return course.unit_of(course.lesson_of(exercise)).folder / "exercises" / exercise.id


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write files into a scratch folder. For a learner's folder, apply a plan."""
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)


def same_text(one: bytes | None, other: bytes | None) -> bool:
    """Whether two files are equal, apart from line ends and a byte-order mark."""
    if one is None or other is None:
        return one is other
    return one == other or plain(one) == plain(other)


def plain(content: bytes) -> bytes:
    """The content with Unix line ends and no byte-order mark."""
    return content.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")


def read_source(course: Course, file: Path) -> bytes:
    """A file that a manifest calls for."""
    try:
        return file.read_bytes()
    except FileNotFoundError:
        raise LabsError(
            f"The course lacks {course.name_of(file)}, which a manifest calls for. Put "
            "that version of the file there, or fix the manifest."
        ) from None


def _pick(course: Course, exercise: Exercise, paths: Iterable[str]) -> Files:
    step = course.home_step(exercise)
    sources = sources_at(course, step)
    try:
        return {path: read_source(course, sources[path]) for path in paths}
    except KeyError as path:
        raise LabsError(f"{exercise.id} names {path}, not a file at {step}.") from None


def _own_files(course: Course, exercise: Exercise, names: list[str]) -> Files:
    folder = exercise_folder(course, exercise)
    return {f"exercises/{name}": read_source(course, folder / name) for name in names}


def _with_todos(files: Files, exercise: Exercise) -> Files:
    changed: Files = {}
    for path, name in exercise.functions:
        source = changed.get(path, files.get(path, b""))
        changed[path] = with_todo(source, name, exercise)
    return changed


def _edited(files: Files, edit: Edit, exercise: Exercise) -> Files:
    content, old = plain(files.get(edit.file, b"")), edit.old.encode()
    if content.count(old) != 1:
        raise LabsError(
            f"An edit of {exercise.id} must match {edit.file} once, but it matches "
            f"{content.count(old)} times:\n  {edit.old!r}"
        )
    return {edit.file: content.replace(old, edit.new.encode())}
