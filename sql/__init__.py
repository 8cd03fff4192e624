"""Every view and macro that a user can call, as `.sql` files."""
