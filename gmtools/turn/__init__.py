"""The sequence of a turn, and what spans the mechanics."""
