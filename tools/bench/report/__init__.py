"""Tables and pictures of figures."""
