"""Rigs: stages that place the camera."""
