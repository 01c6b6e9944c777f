"""`labs status`: say where the learner is."""

from collections import Counter

from labs.checks.answers import next_lesson
from labs.output import say, say_next
from labs.project.workspace import find_workspace


def command() -> None:
    """Show your lesson, its exercises, and what to do next."""
    here = find_workspace()
    course, lesson, track = here.course, here.lesson, here.track
    # A lab with no lesson of its own yet holds the exercises of the project's lessons.
    owner = here if lesson else here.beside(course.project) or here
    outcomes = owner.progress.exercises
    say(f"Folder:  {here.folder.name}")
    if lesson:
        say(f"Lesson:  {lesson.id}, {lesson.title}")
        say(f"Page:    {course.name_of(course.page(lesson))}")
    elif track.lessons:
        say("Lesson:  none started")
    say(
        f"Tests:   expect {course.tests_at(here.step)} passed, with no Build left to do"
    )

    begun = lesson is None or lesson.id in here.progress.started
    if here.exercises:
        say()
    for exercise in here.exercises:
        state = outcomes.get(exercise.id, "to do" if begun else "not checked")
        say(f"  {state:15} {exercise.id}")
    if counts := Counter(here.progress.exercises.values()):
        totals = ", ".join(f"{count} {name}" for name, count in sorted(counts.items()))
        say(f"\nSo far: {totals}.")

    left = [exercise.id for exercise in here.exercises if exercise.id not in outcomes]
    if left and begun:
        say_next(f"do the exercise, then run `labs check {left[0]}`.")
    else:
        say_next(next_lesson(here))
