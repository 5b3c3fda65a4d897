"""Modifiers: stages that adjust a camera that a rig has placed."""
