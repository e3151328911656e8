"""Pages and the HTTP API: a thin layer over the record book."""
