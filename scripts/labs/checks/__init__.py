"""Run an exercise's check. Internal: free to change."""
