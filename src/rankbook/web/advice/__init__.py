"""The teacher's advice page, and each child's progress report."""
