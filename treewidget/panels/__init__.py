"""What the widget shows, as JSON, and what its clicks do. frontend/src/frame.ts declares the same shapes."""
