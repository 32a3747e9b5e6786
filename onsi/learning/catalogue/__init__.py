"""What is known of subjects before any review is read, and how a build draws on it."""
