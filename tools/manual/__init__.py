"""Renders the manual's tables, picture and catalogue from the figures in docs/figures/."""
