"""Reads the pages of XenForo 2, phpBB 3 and NationStates, whether saved or fetched."""
