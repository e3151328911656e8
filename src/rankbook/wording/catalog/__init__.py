"""The English words for every reason: the key `cga.earned` is `MESSAGES["earned"]` in `cga.py`."""
