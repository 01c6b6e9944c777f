"""Connect a project to a real model, remote or local. Internal: free to change."""
