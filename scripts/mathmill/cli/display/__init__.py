"""Stored statements as a person should see them."""
