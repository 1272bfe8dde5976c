"""Tela over HTTP."""
