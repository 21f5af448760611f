"""Everything between the core and a person."""
