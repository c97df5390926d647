"""Carries out an audit, and adds up what its conversations wasted."""
