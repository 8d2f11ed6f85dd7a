"""One check for each kind of claim that a sentence can make about a table."""
