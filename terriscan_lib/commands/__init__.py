"""One module for each family of commands: its options, its work and what it prints."""
