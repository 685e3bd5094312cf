"""tools/vendor."""
