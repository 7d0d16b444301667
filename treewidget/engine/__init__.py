"""Exact CART in NumPy: search, growth, routing, pruning and cross-validation."""
