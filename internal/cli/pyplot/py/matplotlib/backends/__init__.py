"""There is one back end, which writes files."""
