"""A class's lessons: who came, and games without fixed rounds."""
