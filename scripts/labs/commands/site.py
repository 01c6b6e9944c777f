"""`labs site`: build the course as a web site, and serve it on this computer."""

import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from labs.curriculum.course import load_course
from labs.output import say, say_next
from labs.site.build import Generator, build_site
from labs.site.reference import REFERENCE, reference_page
from labs.site.serve import local_server

app = typer.Typer(help="Build the course as a web site, or read it on this computer.")

Full = Annotated[
    bool,
    typer.Option("--full", help="Add diagrams and in-page exercises. Needs npm."),
]


@app.command()
def build(
    full: Full = False,
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="The folder to write the site to.")
    ] = Path(".cache/site"),
    generator: Annotated[
        Generator, typer.Option(help="The program that turns pages into HTML.")
    ] = Generator.MKDOCS,
) -> None:
    """Write the site to a folder."""
    pages = build_site(load_course(), out, full=full, generator=generator)
    say(f"Built {pages} pages in {out}.")
    say_next("put that folder on any web server, or run `labs site serve`.")


@app.command()
def serve(
    full: Full = False,
    port: Annotated[
        int, typer.Option(min=0, max=65535, help="0 takes any free port.")
    ] = 8000,
) -> None:
    """Build the site, and serve it to this computer only."""
    course = load_course()
    with (
        suppress(KeyboardInterrupt),
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        local_server(Path(folder), port) as server,
    ):
        say("Building the site...")
        build_site(course, Path(folder), full=full)
        if not full:
            say("To add diagrams and in-page exercises, run `labs site serve --full`.")
        say(f"Open http://127.0.0.1:{server.server_port}/ (Ctrl+C stops the server).")
        server.serve_forever()


@app.command()
def reference() -> None:
    """For maintainers: write docs/reference.md again from the commands' help."""
    course = load_course()
    (course.root / REFERENCE).write_bytes(reference_page(course).encode())
    say(f"Wrote {REFERENCE}.")
    say_next("read `git diff`, then commit it.")
