"""The stages as users call them: each reads a video, and returns what it found."""
