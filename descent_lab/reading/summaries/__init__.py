"""Rows that summarise other rows, found by arithmetic."""
