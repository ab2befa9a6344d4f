"""What takes a turn's steps."""
