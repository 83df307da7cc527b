"""Toolkits of matplotlib, of which there is mplot3d."""
