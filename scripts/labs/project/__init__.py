"""A learner's project as it stands. Internal: free to change."""
