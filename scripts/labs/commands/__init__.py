"""One file a command. Its function `command` (or its Typer `app`) is the command."""
