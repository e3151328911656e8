"""A lesson on the teacher's phone, and a class's register."""
