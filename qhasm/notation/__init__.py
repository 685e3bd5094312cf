"""Words and expressions, as both sources and machine descriptions write them."""
