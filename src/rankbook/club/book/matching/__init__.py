"""Who a typed, pasted, uploaded or signed-up person is. Every door asks `matcher.match_players`."""
