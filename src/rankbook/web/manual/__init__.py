"""The manual, read inside Rankbook with no internet."""
