"""The European Go Federation's ratings, by its formula of 2021."""
