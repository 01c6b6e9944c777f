"""The practice model: a simulation made of rules, not a language model.

Its figures teach how to measure. They say nothing about real models.
"""

from resolver.models.practice.model import PracticeModel

__all__ = ["PracticeModel"]
