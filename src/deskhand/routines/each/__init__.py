"""One run of a routine for each row of a CSV file."""
