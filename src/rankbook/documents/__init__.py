"""Certificates, diplomas and other printed documents, typeset with typst."""
