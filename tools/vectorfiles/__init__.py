"""Turns the files of vectors that people have into plain lines for test/library/vectors.c."""
