"""Small servers to try things on."""
