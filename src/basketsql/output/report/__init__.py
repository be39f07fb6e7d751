"""A result as HTML: a page that can be mailed, and a summary for notebooks. Importing it loads Jinja."""
