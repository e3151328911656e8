"""The public pages, served live or written as files, and the owner's page that turns them on."""
