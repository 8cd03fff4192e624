"""Dumps of wikis and of the web, in which each page is a document.

The module of each format has two functions. `records` cuts a stream into raw records, in the run's
own process. `pages` gets the prose out of one record, in a parser's.
"""
