"""What the course is, and the files at each step. Internal: free to change."""
