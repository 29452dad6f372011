"""A square table as somebody typed it, or copied it from a slide or a program."""
