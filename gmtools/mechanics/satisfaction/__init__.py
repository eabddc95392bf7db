"""MG-10 to MG-14: how content a people is, and what can be done about it."""
