"""Whether planted steps are found, and nothing else, beside a chi-squared test."""
