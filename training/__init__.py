"""Training the reader. `python -m training --help` says how."""
