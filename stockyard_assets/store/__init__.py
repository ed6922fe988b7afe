"""The data folder: declared tables, atomic writes and the DuckDB catalogue."""
