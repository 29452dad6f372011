"""A package, so that its browser and its event loop end with its tests."""
