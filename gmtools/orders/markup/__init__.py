"""BBCode, Markdown and HTML, as the plain lines that a reader of the forum sees."""
