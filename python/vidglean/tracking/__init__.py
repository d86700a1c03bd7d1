"""Following one object from a box, after Roth, Donoser and Bischof."""
