"""What each command does to a project. Internal: free to change."""
