"""The typed face of the C++ core. It needs numpy alone."""
