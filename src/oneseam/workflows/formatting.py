"""Keeping formatted code formatted. Lines that lose a level of indentation may have to be joined."""

from oneseam.project.root import Project
from oneseam.project.target import Target
from oneseam.seam.model import Edit, Surroundings


def formatted(
    project: Project, target: Target, before: bytes, edit: Edit, surroundings: Surroundings
) -> Edit:
    return edit
