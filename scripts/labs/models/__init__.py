"""Connect a project to a real model: a provider's, or one on this computer."""
