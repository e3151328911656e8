"""What families owe and have paid, and what the school has passed on."""
