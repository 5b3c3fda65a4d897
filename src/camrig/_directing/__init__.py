"""Shots, and the director that runs them."""
