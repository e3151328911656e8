"""Go server points and ranks, after IGS-PandaNet's system of 2005."""
