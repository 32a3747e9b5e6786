"""What the workbench holds in memory, and how it changes. Nothing here knows of HTTP."""
