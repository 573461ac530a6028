//! A local web page that shows a host's pages and calls.
