"""The club's federations, and their lists of players."""
