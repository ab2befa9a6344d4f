"""Django finds `{% load pagehand %}` here."""
