"""Train what ships for learning points. See README.md in the folder above."""
