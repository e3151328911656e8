"""Who has access to the club: roles, invitations and password resets."""
