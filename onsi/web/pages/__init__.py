"""The routes, a file for each screen."""
