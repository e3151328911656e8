"""Issued certificates and diplomas, and their fees.

For a whole event: `issuing.issue_event`, then `printing.event_pdf` and `statements.fee_list_pdf`.
`status.event_awards` says beforehand who gets what.
"""
