"""Learning an eigenspace of an object, and finding it again, after Roth, Donoser and Bischof."""
