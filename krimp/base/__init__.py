"""What every other folder builds on: errors, arrays, checked settings, spelling and safe output."""
