"""One pure engine for each rule set, with its settings. No I/O and no clock."""
