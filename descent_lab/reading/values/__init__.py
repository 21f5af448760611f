"""What the cells mean: numbers, dates or text."""
