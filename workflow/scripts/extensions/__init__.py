"""Studies past the talk. Each has a folder with its measurement, figure and report section."""
