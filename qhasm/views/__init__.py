"""What `--explain` and `--expand` show."""
