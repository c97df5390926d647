"""What each request of a conversation held, what that cost, and what it would have cost after a change."""
