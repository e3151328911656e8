"""`strength`: every player's whole history fitted at once, after Coulom's Whole-History Rating.

The numerical core knows nothing of ranks or rulebooks: `problem` states a fit, `fit` solves it, and `joint` measures
how far whole groups may be misplaced. `terms` is the preset's model, `engine` its rating system, and `ranks` another
model on the same core, whose scale is Go ranks held in place by anchors.
"""
