"""Steps that find their own elements and check their own effects, for tools and routines alike."""
