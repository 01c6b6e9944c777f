"""Records what a release offers and stores, so that later code can be held to it."""
