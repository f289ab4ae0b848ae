"""Steps that the talk, the extensions and the benchmark all use."""
