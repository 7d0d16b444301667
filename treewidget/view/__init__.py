"""How a tree reads and looks: wording, layout and drawings as plain data."""
