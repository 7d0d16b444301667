"""A tree as text, rules, SQL, Python, SVG, HTML or JSON."""
