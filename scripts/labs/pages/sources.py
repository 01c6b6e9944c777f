"""Finds the file that a listing is cut from."""

from labs.curriculum import steps
from labs.curriculum.course import Course
from labs.pages.blocks import Listing, PageError
from labs.pages.catalog import Page
from labs.pages.listings import excerpt


def listing_lines(course: Course, page: Page, step: str, listing: Listing) -> list[str]:
    """The lines that a listing must show, on a page whose own step is `step`."""
    if listing.path.startswith("exercises/"):
        content = _exercise_file(course, listing.path)
    else:
        step = _step(course, page, step, listing)
        files = steps.files_at(course, step)
        if listing.path not in files:
            raise PageError(f"There is no {listing.path} at {step}.")
        content = files[listing.path]
    return excerpt(steps.plain(content).decode("utf-8"), listing.path, listing.name)


def _step(course: Course, page: Page, step: str, listing: Listing) -> str:
    if listing.at == "before":
        if page.lesson is None:
            raise PageError("Only a lesson has a `before`. Write at=STEP.")
        step = course.step_before(page.lesson)
    elif listing.at:
        step = course.step(listing.at)
    if listing.lab and course.track_of(step).name != listing.lab:
        if listing.lab not in course.labs:
            raise PageError(f"There is no lab {listing.lab!r}.")
        if listing.at:
            raise PageError(f"at={listing.at} is not a step of the lab {listing.lab}.")
        return listing.lab
    return step


def _exercise_file(course: Course, path: str) -> bytes:
    for exercise in course.exercises:
        if path in exercise.answer_paths:
            return steps.starter(course, exercise)[path]
        if path in exercise.check_paths:
            return steps.check_files(course, exercise)[path]
    raise PageError(f"No exercise has the file {path}.")
