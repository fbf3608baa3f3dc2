"""The home of the Textual dashboard."""
