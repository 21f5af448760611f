"""Where in a grid the table is."""
