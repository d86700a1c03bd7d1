"""Finding objects with no hint, after Leordeanu and Collins."""
