"""Check a count, one question at a time."""

from flask import Blueprint

routes = Blueprint("check", __name__)
