"""Sources that collect tables from the web, one module a source. This release ships none."""
