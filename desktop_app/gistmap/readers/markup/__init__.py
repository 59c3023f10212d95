"""The archives, XML, HTML and CSS that documents are made of."""
