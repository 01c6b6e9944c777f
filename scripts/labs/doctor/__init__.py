"""Find out what is wrong with a learner's folder, without changing it."""
