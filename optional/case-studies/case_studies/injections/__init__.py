"""Lesson 2: measure defences against a model that obeys every attacker."""
