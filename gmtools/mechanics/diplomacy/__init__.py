"""TN-07, TN-08: treaties, wars and gifts."""
