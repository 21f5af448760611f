"""Small components for what only the browser can do."""
