"""How the rows were drawn, and so how far a figure can be trusted."""
