"""Adding what files hold to the book: `plan` says what would happen, `applying` does it, `removing` takes it back."""
