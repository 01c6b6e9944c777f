"""Run a class: hand projects in, grade them, and bundle the course for a room."""
