"""The bit engine: covers as a bitmap of rows for each element, so 64 rows change at a time."""
