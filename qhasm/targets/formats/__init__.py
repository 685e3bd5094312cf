"""The object formats: all the text of a `.s` file that is neither an instruction nor a comment."""
