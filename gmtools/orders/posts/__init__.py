"""Splits what players post into orders, notes and questions for the GM."""
