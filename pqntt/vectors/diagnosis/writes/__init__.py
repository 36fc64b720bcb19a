"""Following a core through the writes to its memory, with no model of its schedule."""
