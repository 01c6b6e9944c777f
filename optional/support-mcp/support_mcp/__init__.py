"""An MCP server over the policies and tickets of two made-up shops."""
