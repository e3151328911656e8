"""`strength`: every player's whole history fitted at once, after Coulom's Whole-History Rating.

The numerical core knows nothing of ranks or rulebooks: `problem` states a fit, and `fit` solves it.
`model` is the preset's model, `refit` fits it to a history, and `engine` is its rating system. `ranks` is another
model on the same core, whose scale is Go ranks held in place by anchors.
"""
