"""The ledger of what families are charged and pay. Rankbook keeps the count, and takes no money itself.

`charging` keeps the charges in step with certificates and entries, `payments` records what a teacher decides, and
`accounts` adds the lines up.
"""
