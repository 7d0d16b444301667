"""A tree being edited: its rows, commands, undo and redo, and recipe. Knows nothing of widgets."""
