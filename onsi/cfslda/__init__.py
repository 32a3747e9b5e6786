"""The two engines that find features and their terms."""
