"""Go certificates and chess titles: what is earned, issued and held.

`holdings` says what a child holds, enters at next and could earn. `status.event_awards` says who gets what at an
event, `issuing` issues and revokes, and `printing` prints. `judging` is the one place that applies the rules.
"""
