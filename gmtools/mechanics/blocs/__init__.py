"""MG-20 to MG-24: blocs, and what their leaders can allow and demand."""
