"""The workbench: read, correct and check in a browser."""
