"""Change files safely. Internal: free to change."""
